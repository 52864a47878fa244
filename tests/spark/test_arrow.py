import pandas as pd
import pytest

from toposcope.spark.arrow import restore_nulls


@pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")
@pytest.mark.parametrize("arrow", ["true", "false"])
def test_a_missing_string_stays_null_however_the_frame_was_made(spark, arrow):
    session = spark.newSession()
    session.conf.set("spark.sql.execution.arrow.pyspark.enabled", arrow)
    frame = session.createDataFrame(pd.DataFrame({"n": [1, 2], "a.town": ["Nan", None]}))
    assert [tuple(row) for row in restore_nulls(frame).collect()] == [(1, "Nan"), (2, None)]
