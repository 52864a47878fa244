# Debian's Chromium and Firefox with their drivers, for the tests that drive the atlas.
if ! { command -v chromium && command -v chromedriver && command -v firefox-esr; } > /dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium chromium-driver firefox-esr fonts-dejavu-core
fi
# Debian has no geckodriver.
if ! command -v geckodriver > /dev/null; then
  micromamba create --quiet --yes --prefix "$PWD/.venv/geckodriver" -c conda-forge geckodriver
  ln -sf ../geckodriver/bin/geckodriver .venv/bin/geckodriver
fi
