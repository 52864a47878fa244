"""What works on Windows, tried by hiding the modules that it lacks."""

import subprocess
import sys

from toposcope.cli import main

PROGRAM = """
import sys
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios", "pyspark"]))
import toposcope
from toposcope.cli import main

assert toposcope.geoparse(["We flew to Lima."]).country.tolist() == ["PE"]
commands = "status", "word fjord", "place Bergen", "corrections", "export --to a.kml"
for name, *words in map(str.split, commands):
    assert main([name, sys.argv[1], *words]) == 0, name
"""


def test_geoparse_and_reading_import_nothing_that_windows_lacks(demo_dir, tmp_path):
    command = [sys.executable, "-c", PROGRAM, demo_dir]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_job_says_in_one_line_to_use_wsl(repository, tmp_path, monkeypatch, capsys):
    import toposcope.pipeline  # noqa: F401

    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["run", str(repository / "examples/corpus"), "--out", str(tmp_path)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "WSL" in line
