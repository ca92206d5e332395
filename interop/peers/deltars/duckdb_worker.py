"""DuckDB's side of the benchmarks. It writes Parquet files with no log. The first argument holds options for COPY."""

import os
import sys

import duckdb

from server import Wire, serve_or_run, string


def quote(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


class Worker:
    def __init__(self, copy_options: str) -> None:
        self.parquet = f"FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 3, {copy_options}"
        self.database = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.database.execute("SET enable_progress_bar = false")
        if sys.platform == "linux":
            # DuckDB counts the machine's cores, not those that taskset leaves it.
            self.database.execute(f"SET threads = {len(os.sched_getaffinity(0))}")

    def load(self, files: str, *_: str) -> Wire:
        self.database.execute("DROP TABLE IF EXISTS input")
        created = self.database.execute(f"CREATE TABLE input AS FROM read_parquet({quote(files)})")
        return f"long:{created.fetchall()[0][0]}"

    def write(self, query: str, folder: str) -> None:
        self.database.execute(f"COPY ({query}) TO {quote(folder)} ({self.parquet}, PER_THREAD_OUTPUT)")

    def write_in_order(self, query: str, folder: str, keys: str) -> None:
        os.makedirs(folder)
        self.database.execute(f"COPY ({query} ORDER BY {keys}) TO {quote(folder + '/data.parquet')} ({self.parquet})")

    def sorted_write(self, folder: str, partition: str, keys: str) -> None:
        # PARTITION_BY loses a query's order, and with ORDER_BY it writes sorted files that overlap.
        for (value,) in self.database.execute(f"SELECT DISTINCT {partition} FROM input").fetchall():
            rows = f"SELECT * EXCLUDE ({partition}) FROM input WHERE {partition} = {quote(value)}"
            self.write_in_order(rows, f"{folder}/{partition}={value}", keys)

    def sort_file(self, folder: str, file: str, partition: str, keys: str) -> None:
        self.write_in_order(f"FROM {quote(file)}", folder, f"{partition}, {keys}")

    def write_text(self, folder: str, file: str, _schema: str, parquet_with_schema: str) -> None:
        described = self.database.execute(f"DESCRIBE FROM {quote(parquet_with_schema)}").fetchall()
        columns = ", ".join(f"{column[0]}: {quote(column[1])}" for column in described)
        function = "read_csv" if file.endswith(".csv") else "read_json"
        self.write(f"FROM {function}({quote(file)}, columns = {{{columns}}})", folder)


if __name__ == "__main__":
    worker = Worker(sys.argv[1])
    serve_or_run(
        {
            "version": lambda: string(duckdb.__version__),
            "load": worker.load,
            "scan": lambda folder: worker.load(f"{folder}/*.parquet"),
            "append": lambda folder: worker.write("FROM input", folder),
            "sorted-write": worker.sorted_write,
            "write-text": worker.write_text,
            "write-file": lambda folder, file: worker.write(f"FROM {quote(file)}", folder),
            "sort-file": worker.sort_file,
            "optimize": lambda table, *_: worker.write(f"FROM {quote(table + '/*.parquet')}", f"{table}/compacted"),
        },
        sys.argv[2:],
    )
