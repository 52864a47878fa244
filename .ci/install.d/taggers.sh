# The optional taggers. conda-forge has PyTorch's CPU build, which works only with its own Python, and
# spaCy's models. So their tests run here, in that environment, and `make test-heavy` skips them.
python_version=$(cat .python-version)
taggers=${XDG_CACHE_HOME:-$HOME/.cache}/toposcope-ci/taggers
if [[ ! -f $taggers/complete-$python_version ]]; then
  rm -rf "$taggers"
  micromamba create --quiet --yes --prefix "$taggers" -c conda-forge "python=$python_version" pip pytorch-cpu
  # conda-forge's spaCy has no build for this Python, so it comes from PyPI and the model alone from here.
  micromamba create --quiet --yes --prefix "$taggers/models" -c conda-forge --no-deps spacy-model-en_core_web_md
  echo "$taggers/models" > "$taggers/lib/python$python_version/site-packages/models.pth"
  touch "$taggers/complete-$python_version"
fi
"$taggers/bin/python" -m pip install --quiet --disable-pip-version-check \
  --editable '.[test,spacy,sparknlp]' 'transformers>=5.27'
# A wheel from PyPI may load the system's C++ library first, which is too old for this PyTorch.
LD_PRELOAD=$taggers/lib/libstdc++.so.6 "$taggers/bin/python" -m pytest -q -m heavy tests/tagging
