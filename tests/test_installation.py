"""The package as users get it: from a wheel or a git URL, outside the checkout."""

import os
import site
import subprocess
import sys
import venv

import pytest

import toposcope

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_runs_the_main_job(repository, tmp_path, source):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

    def call(*command):
        subprocess.run(list(map(str, command)), cwd=tmp_path, env=environment, check=True)

    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        call("git", "clone", "--quiet", repository, "clone")
        call(sys.executable, "-m", "build", "--outdir", "dist", "clone")  # By way of the sdist.
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    call(tmp_path / "env/bin/pip", "install", "--quiet", "--no-deps", requirement)
    # The dependencies are borrowed, to spare a second copy of Spark.
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    where = "import toposcope, sys; sys.exit(sys.prefix not in toposcope.__file__)"
    call(tmp_path / "env/bin/python", "-c", where)
    call(tmp_path / "env/bin/toposcope", "run", repository / "examples/corpus", "--out", "out")
    assert "Bergen" in set(toposcope.open(tmp_path / "out").table("places").name)
    assert (tmp_path / "out/latest/atlas/index.html").is_file()
