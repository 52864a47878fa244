import json
import os
import shutil

import pyarrow as pa
import pytest

import toposcope
from toposcope.cli import main
from toposcope.core.errors import InputError, ToposcopeError
from toposcope.files.locations import Location
from toposcope.store.locks import BusyError, lease
from toposcope.store.runs import new_run
from toposcope.store.settings import StoreSettings

HASTY = StoreSettings(keep_runs=1, grace_minutes=0)


def publish(out, value, settings=None, job="cities"):
    with new_run(out, settings, job) as draft:
        draft.write_arrow("numbers", pa.table({"n": [value]}))
        (draft.folder / "report.html").write_text("report")
        return draft.publish({"counts": {"cities": value}})


def published(out):
    return toposcope.open(out).arrow("numbers")["n"].to_pylist()


def test_a_pinned_run_outlasts_its_successors_for_the_grace_period(tmp_path):
    first = publish(tmp_path, 1)
    publish(tmp_path, 2, StoreSettings(keep_runs=1))
    assert (first.arrow("numbers")["n"].to_pylist(), published(tmp_path)) == ([1], [2])
    last = publish(tmp_path, 3, HASTY)
    assert os.listdir(tmp_path / "runs") == [last.run_id]
    with pytest.raises(InputError, match="prune"):
        first.table("numbers")


def test_pruning_deletes_nothing_of_the_users(tmp_path):
    first = publish(tmp_path, 1)
    (tmp_path / "runs/20200101T000000Z-abcdef").mkdir()
    own = ["notes.txt", f"runs/{first.run_id}/numbers/mine", "runs/20200101T000000Z-abcdef/x"]
    for name in own:
        (tmp_path / name).write_text("mine")
    publish(tmp_path, 2, HASTY)
    assert all((tmp_path / name).exists() for name in own)
    assert Location.of(first.folder).files() == ["numbers/mine"]


@pytest.mark.parametrize("name", ["latest", "latest.json"])
def test_a_file_that_publishing_would_replace_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        publish(tmp_path, 1)
    assert os.listdir(tmp_path) == [name]


def test_a_full_disk_at_any_write_leaves_the_last_run(tmp_path, monkeypatch):
    first, open_output = publish(tmp_path, 1), Location.open_output
    for room in range(5):
        left = iter(range(room))

        def filling(location, left=left):
            if next(left, None) is None:
                raise OSError(28, "No space left on device")
            return open_output(location)

        monkeypatch.setattr(Location, "open_output", filling)
        with pytest.raises(ToposcopeError, match="No space"):
            publish(tmp_path, 2)
        assert (published(tmp_path), os.listdir(tmp_path / "runs")) == ([1], [first.run_id])


def test_a_second_run_is_refused_while_the_first_lives(tmp_path):
    with new_run(tmp_path), pytest.raises(BusyError):
        publish(tmp_path, 1)
    assert publish(tmp_path, 2).manifest["number"] == 1


def test_a_lease_lapses_and_its_holder_learns_so(tmp_path):
    folder = Location.of(tmp_path)
    with lease(folder, "first", 60) as check:
        with pytest.raises(BusyError, match="another run"), lease(folder, "second", 60):
            pass
        check()
        os.utime(next(tmp_path.iterdir()), (0, 0))
        with lease(folder, "third", 60), pytest.raises(BusyError, match="took over"):
            check()


def test_a_folder_of_another_job_or_a_newer_format_is_refused(tmp_path, capsys):
    manifest = publish(tmp_path, 7).manifest
    assert main(["status", str(tmp_path)]) == 0
    assert "7 cities" in capsys.readouterr().out
    with pytest.raises(InputError, match="another job"):
        publish(tmp_path, 1, job="run")
    (tmp_path / "latest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    assert main(["status", str(tmp_path)]) == 1
    assert "newer toposcope" in capsys.readouterr().err


def test_a_copy_that_followed_the_link_can_go_on(tmp_path):
    publish(tmp_path / "a", 1)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    run = publish(tmp_path / "b", 2)
    assert (tmp_path / "b/latest").resolve().name == run.run_id


def test_a_disk_without_symbolic_links_works(tmp_path, monkeypatch, capsys):
    def refuse(*_):
        raise OSError(1, "Operation not permitted")

    publish(tmp_path, 1)
    monkeypatch.setattr(os, "symlink", refuse)
    publish(tmp_path, 2)
    run = publish(tmp_path, 3)
    assert (published(tmp_path), os.path.lexists(tmp_path / "latest")) == ([3], False)
    assert main(["status", str(tmp_path)]) == 0
    assert f"{run.folder}/report.html" in capsys.readouterr().out
