import pyarrow as pa
import pytest

import toposcope
from toposcope.cli import main
from toposcope.core.errors import InputError
from toposcope.gazetteer.corrections import read_corrections
from toposcope.tagging.amending import amend_batch

HEADER = "name,doc_id,place_id,lat,lon,note\n"
PERTH_SCOTLAND, PERTH_AUSTRALIA = 2640358, 2063523


@pytest.fixture
def corrections(tmp_path):
    def read(lines):
        (tmp_path / "corrections.csv").write_text(HEADER + lines)
        return read_corrections(str(tmp_path / "corrections.csv"), [])

    return read


@pytest.mark.parametrize("kind", ["full", "paper"])
def test_a_documents_own_correction_beats_the_general_one(model_tables, corrections, kind):
    rules = corrections(f"PERTH,,{PERTH_SCOTLAND}\nPerth,0001,{PERTH_AUSTRALIA}\nZorb,,,-5,32.5\n")
    texts = ["[Perth] and [Fremantle], by [Zorb]", "[Perth's] road to [Dundee]"]
    mentions = model_tables(texts, corrections=rules, kind=kind)["mentions"].set_index("text")
    assert mentions.place_id[["Perth", "Perth's"]].tolist() == [PERTH_SCOTLAND, PERTH_AUSTRALIA]
    zorb = mentions.loc["Zorb", ["resolved_to", "lat", "lon", "country", "confidence"]]
    assert zorb.tolist() == ["place", -5, 32.5, "TZ", 1]


def test_a_correction_is_evidence_for_the_names_around_it(model_tables, corrections):
    text = "We walked from [Zorb] to [Hamilton]."
    rules = corrections("Zorb,,,55.75,-4.0\n")
    assert model_tables([text])["mentions"].country[1] != "GB"
    assert model_tables([text], corrections=rules)["mentions"].country[1] == "GB"


def test_names_that_are_no_place_go_and_missed_ones_come_in(tagged_of, corrections):
    rules = corrections("Florence,0000,none\nUpper Zorb,,,1,2\nKent,0001,,51,1\n")
    texts = [
        "[Florence] left Upper\nZorb for Kent.",
        "[Florence] is not Kent, said Clark Kent. Qux!",
    ]
    batch = tagged_of(texts).to_batches()[0]

    def names(add):
        rows = pa.table(amend_batch(batch, ["Qux"], rules, add))["toponyms"].to_pylist()
        return [[toponym["text"] for toponym in toponyms] for toponyms in rows]

    assert names(add=True) == [["Upper\nZorb"], ["Florence", "Kent", "Qux"]]
    assert names(add=False) == [[], ["Florence"]]


@pytest.mark.parametrize(
    "filler", ["", "The rain fell all day long. " * 600], ids=["short", "long"]
)
def test_one_mention_is_corrected_alone(tmp_path, filler):
    text = f"We flew from Sydney to Perth. We liked Perth. We left Perth for Zorb. {filler}"
    (tmp_path / "c.csv").write_text(
        "name,doc_id,start_char,place_id,lat,lon\n"
        f"Perth,0,39,{PERTH_SCOTLAND}\nPerth,0,54,none\nSydney,0,14,none\nZorb,0,64,,-33,116\n"
    )
    found = toposcope.geoparse([text], corrections=tmp_path / "c.csv")
    assert found.start_char.tolist() == [13, 23, 39, 64]  # No Sydney is at 14.
    assert found.place_id[1:3].tolist() == [PERTH_AUSTRALIA, PERTH_SCOTLAND]
    assert found.confidence[2:].tolist() == [1, 1]


def test_one_mention_needs_its_document(tmp_path):
    (tmp_path / "c.csv").write_text("name,start_char,place_id\nPerth,12,none\n")
    with pytest.raises(InputError, match="line 2: one mention needs a doc_id"):
        read_corrections(str(tmp_path / "c.csv"), [])


def test_geoparse_takes_corrections(tmp_path):
    (tmp_path / "c.csv").write_text(f"name,place_id\nPerth,{PERTH_SCOTLAND}\nSydney,none\n")
    found = toposcope.geoparse(["We flew from Sydney to Perth."], corrections=tmp_path / "c.csv")
    assert found.place_id.tolist() == [PERTH_SCOTLAND]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("Perth,,999999999\n", "line 2: no gazetteer .* 999999999"),
        ("Perth,,,56\n", "line 2"),
        (",,,56,3\n", "line 2: the name is missing"),
        ("Perth,,none\nperth,,,1,2\n", "line 3: an earlier line"),
    ],
)
def test_a_bad_line_is_named(corrections, lines, message):
    with pytest.raises(InputError, match=message):
        corrections(lines)


def test_the_draft_lists_doubtful_names_and_corrects_nothing(demo, demo_dir, tmp_path):
    doubtful, draft = demo.table("doubtful_names").sort_values("rank"), tmp_path / "draft.csv"
    assert main(["corrections", str(demo_dir), "--to", str(draft)]) == 0
    names = [line.split(",")[0] for line in draft.read_text().splitlines()[1:]]
    assert names == doubtful.name.tolist()
    assert read_corrections(str(draft), []) == ()
    assert main(["corrections", str(demo_dir), "--to", str(draft)]) == 2
