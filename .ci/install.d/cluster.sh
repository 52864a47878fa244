# What the cluster tests need: an S3 server, Hadoop's S3 connector, and the HDFS servers.
cluster_cache=${XDG_CACHE_HOME:-$HOME/.cache}/toposcope-ci
if [[ ! -x $cluster_cache/seaweedfs/bin/weed ]]; then
  micromamba create --yes --quiet --prefix "$cluster_cache/seaweedfs" --channel conda-forge seaweedfs
fi

fetch_jar() { # FOLDER GROUP:ARTIFACT:VERSION
  local name=${2#*:}
  [[ -f $cluster_cache/$1/${name/:/-}.jar ]] ||
    mvn --batch-mode --quiet dependency:copy -Dartifact="$2" -DoutputDirectory="$cluster_cache/$1"
}
# These follow the Hadoop that PySpark 4.3 is built with.
fetch_jar s3a org.apache.hadoop:hadoop-aws:3.5.0
fetch_jar s3a software.amazon.awssdk:bundle:2.35.4
fetch_jar s3a software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1
fetch_jar hdfs org.apache.hadoop:hadoop-client-minicluster:3.5.0
