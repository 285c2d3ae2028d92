"""Gives the pipeline the snapshots of one entity, in order. The SQL file beside this one defines its table."""

from typing import Any

from pyspark import pipelines as dp
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

TARGET = ...
KEYS = ...
SNAPSHOT = ...
COLUMNS = ...
TRACKED: list[str] = ...
MUST_HOLD = ...
ROWS = ...


def column(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


def next_snapshot(last: Any) -> tuple[DataFrame, Any] | None:
    spark = SparkSession.active()
    rows = spark.sql(ROWS)
    later = rows if last is None else rows.where(column(SNAPSHOT).isNull() | (column(SNAPSHOT) > F.lit(last)))
    found = later.select(column(SNAPSHOT)).orderBy(column(SNAPSHOT).asc_nulls_first()).take(1)
    if not found:
        return None
    value = found[0][0]
    if value is None:
        raise ValueError(f"{TARGET}: `{SNAPSHOT}` is NULL in some rows, so no snapshot can be known to be whole")
    snapshot = rows.where(column(SNAPSHOT) == F.lit(value))
    keys = [column(name) for name in KEYS]

    for name in MUST_HOLD:
        if not snapshot.where(~F.col("_checks")[name].eqNullSafe(True)).isEmpty():
            raise ValueError(f"{TARGET}: the snapshot {value} violates the expectation `{name}`")
    if snapshot.select(keys).distinct().count() < snapshot.count():
        raise ValueError(f"{TARGET}: the snapshot {value} has a key more than once")
    # A flow cannot read its own target, so the last snapshot stands for the stored keys.
    if last is not None and spark.conf.get("lakespec.allow", "") != "data-loss":
        stored = rows.where(column(SNAPSHOT) == F.lit(last)).select(keys)
        if 2 * stored.subtract(snapshot.select(keys)).count() > stored.count():
            raise ValueError(
                f"{TARGET}: the snapshot {value} would delete more than half of the keys; "
                "if they are really gone, set `lakespec.allow` to `data-loss` in the pipeline's configuration for one update"
            )
    return snapshot.select([column(name) for name in COLUMNS]), value


dp.create_auto_cdc_from_snapshot_flow(
    target=TARGET,
    source=next_snapshot,
    keys=KEYS,
    stored_as_scd_type=2 if TRACKED else 1,
    track_history_column_list=TRACKED or None,
)
