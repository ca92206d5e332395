"""Answers `upkeep TABLE` by letting delta-rs rewrite the table's rows, write a checkpoint and vacuum all it can."""

import deltalake
import pyarrow as pa

from server import Wire, serve


def upkeep(table: str) -> Wire:
    delta = deltalake.DeltaTable(table)
    rows = pa.table(deltalake.QueryBuilder().register("t", delta).execute("SELECT * FROM t").read_all())
    deltalake.write_deltalake(delta, rows, mode="overwrite")
    delta.create_checkpoint()
    delta.vacuum(retention_hours=0, dry_run=False, enforce_retention_duration=False, full=True)
    return None


if __name__ == "__main__":
    serve({"upkeep": upkeep})
