#!/usr/bin/env bash
# ./spark-submit.sh [spark-submit options] JOB [job arguments], where JOB is a script in jobs/.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

options=()
while [[ $# -gt 0 && ! -f $here/jobs/$1.py ]]; do
  options+=("$1")
  shift
done
if [[ $# -eq 0 ]]; then
  echo "usage: $0 [spark-submit options] JOB [job arguments]" >&2
  exit 2
fi
job=$1
shift

python=${PYSPARK_PYTHON:-$here/.venv/bin/python}
[[ -x $python ]] || python=$(command -v python3)
export PYSPARK_PYTHON=$python SPARK_LOCAL_IP=${SPARK_LOCAL_IP:-127.0.0.1}
exec "$(dirname "$python")/spark-submit" "${options[@]}" "$here/jobs/$job.py" "$@"
