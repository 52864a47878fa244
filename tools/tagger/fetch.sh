#!/usr/bin/env bash
# Put the lexicon's word lists and the first release into a folder. Needs git, pip and Debian's apt.
set -euo pipefail
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
mkdir -p "${1:?usage: fetch.sh FOLDER}/first" && cd "$1"

git -C "$repository" archive e81c5de lib | tar -x -C first
python3 -m pip install --quiet --no-deps --target . names==0.3.0
apt-get download wordnet-base
dpkg -x wordnet-base_*.deb debian
ln -sfn debian/usr/share/wordnet wordnet
