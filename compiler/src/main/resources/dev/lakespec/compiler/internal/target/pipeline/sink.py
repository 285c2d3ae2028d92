"""Sends the rows of one stream out of the pipeline. A full refresh sends them all again."""

from pyspark import pipelines as dp
from pyspark.sql import DataFrame, SparkSession

NAME = ...
FORMAT = ...
OPTIONS = ...
ROWS = ...

dp.create_sink(NAME, FORMAT, OPTIONS)


@dp.append_flow(target=NAME, name=NAME + "__flow")
def rows() -> DataFrame:
    return SparkSession.active().sql(ROWS)
