import pyarrow as pa

from toposcope.schema.geography import MENTIONS
from toposcope.spark.arrow import to_frame
from toposcope.stages.doubtful_names import doubtful_names
from toposcope.stages.tables import DERIVED

TEXT = "🐪 The guide,\nBombay, went ahead of us to Zed. " + "England was far away. " * 9


def mentions(spark, *kinds):
    rows = []
    for count, text, confidence, more in kinds:
        start = TEXT.index(text)
        row = {"doc_id": "a", "text": text, "start_char": start, "end_char": start + len(text)}
        row |= {"resolved_to": "place", "place_id": len(text), "name": text, "lat": 1.0, "lon": 2.0}
        rows += [row | {"confidence": confidence, "demonym": False, "listed": False} | more] * count
    return to_frame(spark, pa.Table.from_pylist(rows, MENTIONS.schema))


def test_a_fairly_sure_answer_that_is_given_often_outranks_a_rare_unknown_name(spark):
    nowhere = {"resolved_to": "none", "place_id": None, "name": None, "lat": None, "lon": None}
    rows = mentions(
        spark, (900, "England", 0.98, {}), (100, "Bombay", 0.8, {}), (5, "Zed", 0, nowhere)
    )
    names = doubtful_names(rows, to_frame(spark, pa.table({"doc_id": ["a"], "text": [TEXT]})))
    assert names.select(["rank", "name", "damage"]).to_pydict() == {
        "rank": [1, 2],
        "name": ["Bombay", "Zed"],
        "damage": [15.0, 1.5],
    }
    assert names["context"][0].as_py().startswith("🐪 The guide, Bombay, went ahead")


def test_places_count_demonyms_apart_and_index_entries_not_at_all(spark):
    kinds = [(2, {}), (5, {"demonym": True, "doc_id": "b"}), (3, {"listed": True, "doc_id": "c"})]
    rows = mentions(spark, *((count, "England", 0.9, more) for count, more in kinds))
    (england,) = DERIVED[0][1](rows).to_pylist()
    assert [england[count] for count in ("mentions", "documents", "demonyms")] == [2, 1, 5]
