# The optional taggers. conda-forge has spaCy's models and PyTorch's CPU build, and PyPI neither.
taggers_python=$(python -c 'import sys; print("%d.%d" % sys.version_info[:2])')
taggers=${XDG_CACHE_HOME:-$HOME/.cache}/toposcope-ci/taggers-$taggers_python
if [[ ! -f $taggers/complete ]]; then
  rm -rf "$taggers"
  micromamba create --quiet --yes --prefix "$taggers" -c conda-forge "python=$taggers_python" \
    pytorch-cpu transformers spacy spacy-model-en_core_web_md spacy-model-de_core_news_sm
  touch "$taggers/complete"
fi
# Last on the path, so that the environment's own packages win.
echo "$taggers/lib/python$taggers_python/site-packages" \
  >"$(python -c 'import site; print(site.getsitepackages()[0])')/taggers.pth"
python -m pip install --quiet --disable-pip-version-check 'spark-nlp>=7.0,<7.1'
