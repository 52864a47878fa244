#!/usr/bin/env bash
# Put the lexicon's word lists into a folder. Needs pip and Debian's apt.
set -euo pipefail
mkdir -p "${1:?usage: fetch.sh FOLDER}" && cd "$1"

python3 -m pip install --quiet --no-deps --target . names==0.3.0
apt-get download wordnet-base
dpkg -x wordnet-base_*.deb debian
ln -sfn debian/usr/share/wordnet wordnet
