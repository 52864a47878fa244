"""One collection over the nights on which documents are most easily lost or doubled."""

import json
import zipfile
from pathlib import Path

import pytest

import toposcope

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("spark")]

PERTH_SCOTLAND = 2640358
FLOOD = "Floods have closed the road from Bergen to Voss"


def night(corpus, out, **settings):
    summary = toposcope.run(corpus, out, toposcope.load_settings(None, settings))
    return summary, summary.run.table("documents").set_index("doc_id")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".zip"):
            with zipfile.ZipFile(folder / name, "w") as archive:
                for member in content:
                    archive.writestr(member, f"This is {member}.")
        else:
            lines = [content] if isinstance(content, str) else map(json.dumps, content)
            (folder / name).write_text("\n".join(lines))


def test_nothing_is_lost_doubled_or_forgotten(tmp_path):
    books, out = tmp_path / "books", tmp_path / "map"
    extras = ["cover.jpg", "scan.pdf", "__MACOSX/._a.txt"]
    first = {
        "tour.txt": "We flew from Sydney to Perth.",
        "today.jsonl": [{"text": "Snow fell on Oslo."}, {"text": "It rained in Lima."}],
        "2026-01-04/wire.jsonl": [{"id": 1, "text": FLOOD}, {"id": 2, "text": "Cod is dear."}],
        "letters.zip": ["a.txt", "b.txt", *extras],
        "catalogue.csv": "file,year\nbooks/tour.txt,1903\ntuor.txt,1904\n",
        "fixes.csv": f"name,doc_id,place_id\nPerth,tour.txt,{PERTH_SCOTLAND}\nSidney,,none\n"
        "Lima,tours.txt,none\n",
    }
    write(books, first)
    files = {"metadata": books / "catalogue.csv", "corrections": books / "fixes.csv"}
    summary, before = night(books, out, sweeps=2, **files)
    assert len(before) == 7
    for report in ("'tuor.txt' (nearest: 'tour.txt')", "'Sidney' (nearest: 'Sydney')", "tours.txt"):
        assert report in str(summary)

    shelf = books.rename(tmp_path / "shelf")
    second = {
        "today.jsonl": [{"text": "Fog lay on Cairo."}, {"text": "Snow fell on Oslo."}],
        "2026-01-05/wire.jsonl": [{"id": 1, "text": f"{FLOOD} again"}, {"id": 2, "text": "Hail."}],
    }
    write(shelf, second)
    summary, after = night(shelf, out)
    assert after.text[before.index].to_dict() == before.text.to_dict() | {"1": f"{FLOOD} again"}
    assert sorted(after.text.drop(before.index)) == ["Fog lay on Cairo.", "Hail."]
    assert sorted(after.id.dropna()) == [1, 2, 2]
    assert after.year["books/tour.txt"] == 1903
    assert PERTH_SCOTLAND in set(summary.run.table("mentions").place_id)
    assert "model.sweeps=2" in str(summary)
    assert "both are kept: 1, '2~" in str(summary)

    write(shelf, {"letters.zip": ["a.txt", *extras]})
    _, synced = night(shelf, out, sync=True)
    gone = after.index.difference(synced.index)
    assert (list(gone), len(synced)) == (["books/letters.zip/b.txt", "books/today.jsonl#2"], 7)


def test_changes_lists_moved_answers_and_renamed_files(tmp_path):
    texts, out = tmp_path / "texts", tmp_path / "map"
    write(texts, {"a.txt": "We flew from Sydney to Perth.", "b.txt": "Snow fell on Oslo."})
    write(tmp_path, {"fixes.csv": f"name,place_id\nPerth,{PERTH_SCOTLAND}\n"})
    night(texts, out, sweeps=2)
    run = night(texts, out, corrections=tmp_path / "fixes.csv")[0].run
    assert dict(run.table("changes").values) == {"texts/a.txt": "moved"}
    assert Path(run.folder, run.manifest["corrections"]).read_text().startswith("name,")
    (texts / "b.txt").rename(texts / "c.txt")
    last = night(texts, out)[0].run
    assert dict(last.table("changes").values) == {"texts/b.txt": "renamed"}
    assert (last.manifest["sampler"], last.arrow("mentions")) == (None, run.arrow("mentions"))
