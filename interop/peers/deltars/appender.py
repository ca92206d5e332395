"""Answers `append TABLE ID` by appending one row, however many other writers there are."""

import deltalake
import pyarrow as pa

from server import serve


def append(table: str, row_id: str) -> None:
    rows = pa.table({"id": pa.array([int(row_id)], pa.int64())})
    patient = deltalake.CommitProperties(max_commit_retries=1000)
    deltalake.write_deltalake(table, rows, mode="append", commit_properties=patient)


if __name__ == "__main__":
    serve({"append": append})
