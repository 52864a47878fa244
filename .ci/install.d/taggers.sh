# The optional taggers. conda-forge has spaCy's models and PyTorch's CPU build, which work only with
# its own Python. So their tests run here, in that environment, and `make test-heavy` skips them.
taggers=${XDG_CACHE_HOME:-$HOME/.cache}/toposcope-ci/taggers
if [[ ! -f $taggers/complete ]]; then
  rm -rf "$taggers"
  micromamba create --quiet --yes --prefix "$taggers" -c conda-forge python=3.11 pip \
    pytorch-cpu transformers spacy spacy-model-en_core_web_md
  touch "$taggers/complete"
fi
"$taggers/bin/python" -m pip install --quiet --disable-pip-version-check --editable '.[test]' \
  'spark-nlp>=7.0,<7.1'
# A wheel from PyPI may load the system's C++ library first, which is too old for this PyTorch.
LD_PRELOAD=$taggers/lib/libstdc++.so.6 "$taggers/bin/python" -m pytest -q -m heavy tests/tagging
