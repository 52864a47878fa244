import pandas as pd
import pyarrow as pa
import pytest

from toposcope.spark.arrow import restore_nulls, to_frame


@pytest.mark.parametrize("arrow", ["true", "false"])
def test_a_missing_string_stays_null_however_the_frame_was_made(spark, arrow):
    session = spark.newSession()
    session.conf.set("spark.sql.execution.arrow.pyspark.enabled", arrow)
    frame = session.createDataFrame(pd.DataFrame({"n": [1, 2], "a.town": ["Nan", None]}))
    assert [tuple(row) for row in restore_nulls(frame).collect()] == [(1, "Nan"), (2, None)]


def test_no_row_is_lost_after_an_empty_chunk(spark):
    table = pa.table({"n": pa.chunked_array([[1], [], [2]], pa.int64())})
    assert [row.n for row in to_frame(spark, table).collect()] == [1, 2]
