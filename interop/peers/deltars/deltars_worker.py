"""delta-rs's side of the benchmarks. PyArrow and DuckDB are imported late, so a first run loads only what it uses."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

import deltalake

from server import Wire, serve_or_run, string

if TYPE_CHECKING:
    import pyarrow as pa

ZSTD = deltalake.WriterProperties(compression="ZSTD", compression_level=3)


class Worker:
    def __init__(self) -> None:
        self.input: pa.Table = None
        self.tables: dict[str, deltalake.DeltaTable] = {}

    def load(self, file: str, *_: str) -> None:
        import pyarrow.parquet as pq

        self.input = pq.read_table(file)

    def append(self, target: str) -> None:
        # An open table is not replayed from its checkpoint at each commit.
        deltalake.write_deltalake(self.tables.get(target, target), self.input, mode="append", writer_properties=ZSTD)
        if target not in self.tables:
            self.tables[target] = deltalake.DeltaTable(target)

    def sorted_write(self, target: str, partition: str, keys: str) -> None:
        # delta-rs cannot sort, and DuckDB does it several times as fast as PyArrow.
        import duckdb
        import pyarrow as pa

        with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
            rows = database.from_arrow(self.input).order(f"{partition}, {keys}")
            ordered = pa.RecordBatchReader.from_stream(rows).cast(self.input.schema)
            deltalake.write_deltalake(target, ordered, partition_by=[partition], writer_properties=ZSTD)

    def upsert(self, table: str, key: str) -> None:
        merge = deltalake.DeltaTable(table).merge(self.input, f"t.{key} = s.{key}", "s", "t", writer_properties=ZSTD)
        merge.when_matched_update_all().when_not_matched_insert_all().execute()

    def upsert_file(self, table: str, file: str, key: str) -> None:
        self.load(file)
        self.upsert(table, key)

    def scan(self, table: str) -> Wire:
        self.input = None
        # This takes less processor time than scan(), which goes through DataFusion.
        self.input = deltalake.DeltaTable(table).to_pyarrow_table()
        return f"long:{self.input.num_rows}"


def version() -> Wire:
    pyarrow, duckdb = (import_module(name).__version__ for name in ("pyarrow", "duckdb"))
    return string(f"{deltalake.__version__} with PyArrow {pyarrow} and DuckDB {duckdb}")


def write_file(target: str, file: str) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    source = pq.ParquetFile(file)
    rows = pa.RecordBatchReader.from_batches(source.schema_arrow, source.iter_batches())
    deltalake.write_deltalake(target, rows, writer_properties=ZSTD)


def write_small_files(target: str, file: str, rows_per_file: str) -> None:
    import pyarrow.parquet as pq

    for batch in pq.ParquetFile(file).iter_batches(int(rows_per_file)):
        deltalake.write_deltalake(target, batch, mode="append", writer_properties=ZSTD)


def delete(table: str, condition: str) -> None:
    deltalake.DeltaTable(table).delete(condition, writer_properties=ZSTD)


def optimize(table: str, size: str, columns: str) -> None:
    optimizer = deltalake.DeltaTable(table).optimize
    if columns:
        optimizer.z_order(columns.split(","), target_size=int(size), writer_properties=ZSTD)
    else:
        optimizer.compact(target_size=int(size), writer_properties=ZSTD)


if __name__ == "__main__":
    worker = Worker()
    serve_or_run(
        {
            "version": version,
            "load": worker.load,
            "append": worker.append,
            "sorted-write": worker.sorted_write,
            "scan": worker.scan,
            "upsert": worker.upsert,
            "upsert-file": worker.upsert_file,
            "write-file": write_file,
            "write-small-files": write_small_files,
            "delete": delete,
            "optimize": optimize,
        },
        sys.argv[1:],
    )
