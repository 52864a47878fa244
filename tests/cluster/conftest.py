"""A Spark standalone cluster and an S3 server, both on loopback and started for these tests."""

import json
import os
import random
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from pyarrow import fs

from toposcope.spark.java import java_environment

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "toposcope-ci")
HOST = "127.0.0.1"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def wait_for(port):
    for _ in range(600):
        with suppress(OSError), socket.create_connection((HOST, port), 1):
            return
        time.sleep(0.3)
    raise TimeoutError(f"nothing listens on port {port}")


@contextmanager
def server(command, log, variables=None):
    with log.open("w") as output:
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=output, env=variables, cwd=log.parent
        )
    try:
        yield process
    finally:
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A master and two workers of one core. Their environment leads to no toposcope."""
    import pyspark

    folder, home = tmp_path_factory.mktemp("cluster"), Path(pyspark.__file__).parent
    variables = java_environment() | {
        "PATH": "/usr/bin:/bin",
        "HOME": "/nonexistent",
        "SPARK_HOME": str(home),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": HOST,
        "SPARK_DAEMON_MEMORY": "256m",
        "SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false",
    }

    def daemon(kind, name, *options):
        program = [home / "bin/spark-class", f"org.apache.spark.deploy.{kind}"]
        where = "--host", HOST, "--webui-port", free_port()
        return server([*program, *where, *options], folder / f"{name}.log", variables)

    port = free_port()
    url = f"spark://{HOST}:{port}"
    with ExitStack() as running:
        running.enter_context(daemon("master.Master", "master", "--port", port))
        wait_for(port)
        size = "--cores", 1, "--memory", "1g"
        workers = [
            running.enter_context(daemon("worker.Worker", n, *size, "-d", folder / n, url))
            for n in ("worker1", "worker2")
        ]
        properties = {
            "spark.driver.host": HOST,
            "spark.driver.bindAddress": HOST,
            "spark.ui.enabled": "false",
            "spark.cores.max": 2,
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        options = [
            word for pair in properties.items() for word in ("--conf", "{}={}".format(*pair))
        ]
        yield SimpleNamespace(options=["--master", url, *options], workers=workers)


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    """SeaweedFS with the bucket `bucket`, and the spark-submit options that reach it."""
    weed, jars = CACHE / "seaweedfs/bin/weed", sorted((CACHE / "s3a").glob("*.jar"))
    if not weed.exists() or not jars:
        pytest.skip("run .ci/install.d/cluster.sh for the S3 server and connector")
    folder, port, key = tmp_path_factory.mktemp("s3"), free_port(), "dummy"
    identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": key}]}
    identity["actions"] = ["Admin", "Read", "Write", "List"]
    (folder / "keys.json").write_text(json.dumps({"identities": [identity]}))
    ports = [
        f"-{part}.port{kind}={free_port()}"
        for part in ("master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    command = [weed, "server", f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}", *ports, "-s3"]
    command += [
        f"-s3.port={port}",
        f"-s3.port.grpc={free_port()}",
        f"-s3.config={folder}/keys.json",
    ]
    command += ["-volume.max=50", "-master.volumeSizeLimitMB=64", "-master.telemetry=false"]
    command += ["-s3.port.iceberg=0", f"-s3.ip.bind={HOST}"]
    endpoint = f"http://{HOST}:{port}"
    with server(command, folder / "weed.log"), pytest.MonkeyPatch.context() as patch:
        variables = {"ENDPOINT_URL": endpoint, "ACCESS_KEY_ID": key, "SECRET_ACCESS_KEY": key}
        variables |= {"EC2_METADATA_DISABLED": "true", "DEFAULT_REGION": "us-east-1"}
        for name, value in variables.items():
            patch.setenv(f"AWS_{name}", value)
        wait_for(port)
        client = fs.S3FileSystem(
            access_key=key,
            secret_key=key,
            endpoint_override=endpoint,
            region="us-east-1",
            allow_bucket_creation=True,
        )
        client.create_dir("bucket")
        s3a = {"endpoint": endpoint, "endpoint.region": "us-east-1", "path.style.access": "true"}
        s3a |= {"access.key": key, "secret.key": key}
        s3a["aws.credentials.provider"] = "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"
        lines = [f"spark.hadoop.fs.s3a.{name} {value}\n" for name, value in s3a.items()]
        # As if the connector were installed on every machine.
        class_path = os.pathsep.join(map(str, jars))
        lines += [f"spark.{side}.extraClassPath {class_path}\n" for side in ("driver", "executor")]
        (folder / "s3.properties").write_text("".join(lines))
        options = ["--properties-file", str(folder / "s3.properties")]
        yield SimpleNamespace(client=client, options=options)


@pytest.fixture(scope="module")
def hdfs(tmp_path_factory):
    """A name node and a data node. `shell` runs a command of `hdfs dfs`."""
    import pyspark

    jars = sorted((CACHE / "hdfs").glob("*.jar"))
    if not jars:
        pytest.skip("run .ci/install.d/cluster.sh for the HDFS servers")
    folder, port = tmp_path_factory.mktemp("hdfs"), free_port()
    url = f"hdfs://{HOST}:{port}"
    listeners = "namenode.http-", "datanode.", "datanode.http.", "datanode.ipc."
    properties = {f"dfs.{name}address": f"{HOST}:{free_port()}" for name in listeners}
    properties |= {"fs.defaultFS": url, "hadoop.tmp.dir": folder, "dfs.datanode.hostname": HOST}
    entry = "<property><name>{}</name><value>{}</value></property>"
    listed = "".join(entry.format(*pair) for pair in properties.items())
    for name in ("core", "hdfs"):
        (folder / f"{name}-site.xml").write_text(f"<configuration>{listed}</configuration>")
    class_path = os.pathsep.join(
        map(str, [folder, *jars, Path(pyspark.__file__).parent / "jars/*"])
    )

    def java(name, *words):
        options = "-Xmx256m", "-XX:TieredStopAtLevel=1", "-cp", class_path
        return ["java", *options, f"org.apache.hadoop.{name}", *map(str, words)]

    def call(*words):
        return subprocess.run(java(*words), check=True, capture_output=True, text=True).stdout

    call("hdfs.server.namenode.NameNode", "-format")
    with (
        server(java("hdfs.server.namenode.NameNode"), folder / "namenode.log"),
        server(java("hdfs.server.datanode.DataNode"), folder / "datanode.log"),
    ):
        wait_for(port)
        while "Live datanodes (1)" not in call("hdfs.tools.DFSAdmin", "-report"):
            assert "Exiting" not in (folder / "datanode.log").read_text()
        yield SimpleNamespace(url=url, shell=lambda *words: call("fs.FsShell", *words))


@pytest.fixture(scope="session")
def with_own_mounts():
    """Run a shell script that may mount file systems, which it alone sees."""
    command = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if not shutil.which("unshare") or subprocess.run([*command, "true"], check=False).returncode:
        pytest.skip("this system gives no mount namespaces")

    def run(script, *words, **options):
        words = *command, script, "sh", *map(str, words)
        return subprocess.run(words, capture_output=True, text=True, check=False, **options)

    return run


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, repository):
    """Forty documents made of the examples' sentences."""
    texts = (file.read_text() for file in sorted((repository / "examples/corpus").glob("*.txt")))
    sentences = [text.split(". ") for text in texts]
    folder, chance = tmp_path_factory.mktemp("corpus") / "texts", random.Random(0)
    folder.mkdir()
    for number in range(40):
        drawn = chance.choices(sentences[number % len(sentences)], k=12)
        (folder / f"{number:02}.txt").write_text(". ".join(drawn))
    return folder


@pytest.fixture
def submit(repository):
    """Start spark-submit.sh. The process's `stdout` has both of its streams."""

    jobs = []

    def start(*words):
        job = psutil.Popen(
            [repository / "spark-submit.sh", *map(str, words)],
            env=os.environ | {"TOPOSCOPE_PYTHON": sys.executable, "SPARK_LOCAL_IP": HOST},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        jobs.append(job)
        return job

    yield start
    for job in jobs:
        with suppress(psutil.NoSuchProcess):
            for process in [*job.children(recursive=True), job]:
                process.kill()


@pytest.fixture(scope="session")
def assert_same_tables():
    def rows(run, name):
        return sorted(map(repr, run.arrow(name).to_pylist()))

    def check(run, expected):
        assert sorted(run.tables) == sorted(expected.tables)
        names = set(run.tables) - {"changes"}  # That one is about the run before.
        assert [name for name in names if rows(run, name) != rows(expected, name)] == []

    return check
