"""Polars's side of the benchmarks. It writes Parquet files with no log."""

import os
import sys

import polars as pl

from server import Wire, serve_or_run, string

# The default of 100 rows is too few for a column that is mostly null.
ROWS_TO_INFER_FROM = 10_000


class Worker:
    def __init__(self) -> None:
        self.input = pl.DataFrame()

    def load(self, files: str, *_: str) -> Wire:
        self.input = pl.DataFrame()
        self.input = pl.read_parquet(files)
        return f"long:{self.input.height}"

    def sorted_write(self, folder: str, partition: str, keys: str) -> None:
        for (value,), rows in self.input.partition_by(partition, as_dict=True, include_key=False).items():
            write(rows.lazy().sort(keys.split(",")), f"{folder}/{partition}={value}")


def write(rows: pl.LazyFrame, folder: str) -> None:
    os.makedirs(folder)
    rows.sink_parquet(f"{folder}/data.parquet", compression="zstd", compression_level=3)


def write_text(folder: str, file: str, _schema: str, parquet_with_schema: str) -> None:
    schema = pl.read_parquet_schema(parquet_with_schema)
    write(pl.scan_csv(file, schema=schema) if file.endswith(".csv") else pl.scan_ndjson(file, schema=schema), folder)


def write_file(folder: str, file: str) -> None:
    if file.endswith(".csv"):
        write(pl.scan_csv(file, try_parse_dates=True, infer_schema_length=ROWS_TO_INFER_FROM), folder)
    else:
        write(pl.scan_parquet(file), folder)


def sort_file(folder: str, file: str, partition: str, keys: str) -> None:
    write(pl.scan_parquet(file).sort([partition, *keys.split(",")]), folder)


if __name__ == "__main__":
    worker = Worker()
    serve_or_run(
        {
            "version": lambda: string(pl.__version__),
            "load": worker.load,
            "scan": lambda folder: worker.load(f"{folder}/*.parquet"),
            "append": lambda folder: write(worker.input.lazy(), folder),
            "sorted-write": worker.sorted_write,
            "write-text": write_text,
            "write-file": write_file,
            "sort-file": sort_file,
        },
        sys.argv[1:],
    )
