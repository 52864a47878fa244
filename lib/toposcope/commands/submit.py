"""What `spark-submit.sh` does. Its arguments follow the folder of the jobs."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

from toposcope.commands.options import add_run_options, run_settings
from toposcope.core.errors import InputError, ToposcopeError
from toposcope.settings import Settings
from toposcope.spark.java import java_environment
from toposcope.spark.properties import is_local, read_properties, site_properties, start_properties

_SWITCHES = ("--verbose", "-v", "--supervise", "--load-spark-defaults")  # These take no value.
# spark-submit lets these options replace a property outright, so they are merged with ours first.
_PROPERTIES = {
    "--master": "spark.master",
    "--deploy-mode": "spark.submit.deployMode",
    "--archives": "spark.archives",
    "--packages": "spark.jars.packages",
    "--driver-java-options": "spark.driver.extraJavaOptions",
}


def split_command(words: Sequence[str], jobs: Path) -> tuple[list[str], Path, list[str]]:
    """spark-submit's options, the job's script, and the job's arguments."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 1 if words[at] in _SWITCHES or "=" in words[at] else 2
    scripts = {script.stem: script for script in sorted(jobs.glob("*.py"))}
    name = Path(words[at]).stem if at < len(words) else None
    if name not in scripts:
        raise InputError(
            (f"there is no job {words[at]!r}\n" if name else "name a job\n")
            + f"usage: spark-submit.sh [spark-submit options] {'|'.join(scripts)} [job arguments]"
        )
    return list(words[:at]), scripts[name], list(words[at + 1 :])


def submit_options(options: Sequence[str], settings: Settings) -> tuple[list[str], bool]:
    """The user's options with toposcope's properties, and whether the master is local."""
    from toposcope.stages.tagging import spark_properties

    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--conf", "-c", action="append", default=[])
    parser.add_argument("--properties-file")
    for option, key in _PROPERTIES.items():
        parser.add_argument(option, dest=key)
    known, rest = parser.parse_known_args(options)
    file = known.properties_file
    filed = {} if file and "--load-spark-defaults" not in rest else site_properties()
    filed |= read_properties(file) if file else {}
    given = filed | {key: value for key, _, value in (pair.partition("=") for pair in known.conf)}
    given |= {key: value for key in _PROPERTIES.values() if (value := getattr(known, key))}
    merged = start_properties(settings.spark, spark_properties(settings.tagging), given)
    # What a file holds, such as a secret key, stays off the command line.
    file = file or settings.spark.properties_file
    filed |= read_properties(file) if file else {}
    pairs = [f"{key}={value}" for key, value in merged.items() if filed.get(key) != value]
    rest += ["--properties-file", file] if file else []
    return rest + [w for pair in pairs for w in ("--conf", pair)], is_local(merged["spark.master"])


def _settings(job: Path, arguments: Sequence[str]) -> Settings:
    if job.stem not in ("run", "evaluate"):
        return Settings()
    parser = ArgumentParser(job.stem, add_help=False, allow_abbrev=False)
    add_run_options(parser)
    return run_settings(parser.parse_known_args(arguments)[0])


def main(jobs: str, *words: str) -> None:
    options, job, arguments = split_command(words, Path(jobs))
    options, local = submit_options(options, _settings(job, arguments))
    variables = os.environ | java_environment() | {"SPARK_HOME": _find_spark_home()}
    if local:
        variables["SPARK_LOCAL_IP"] = "127.0.0.1"
    program = f"{variables['SPARK_HOME']}/bin/spark-submit"
    os.execve(program, [program, *options, str(job), *arguments], variables)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except ToposcopeError as error:
        print(f"toposcope: error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
