#!/usr/bin/env bash
# ./spark-submit.sh [spark-submit options] JOB [job arguments], where JOB is a script in jobs/.
# For a cluster it ships this Python environment to the executors. See docs/cluster.md.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

has_toposcope() {
  "$1" -c 'import importlib.util as u; exit(not all(map(u.find_spec, ("toposcope", "pyspark"))))' 2>/dev/null
}

python=${TOPOSCOPE_PYTHON:-$here/.venv/bin/python}
if [[ -z ${TOPOSCOPE_PYTHON:-} ]] && ! has_toposcope "$python"; then
  if has_toposcope python3; then python=python3; else make --silent -C "$here" install >&2; fi
fi
exec "$python" -m toposcope.commands.submit "$here/jobs" "$@"
