"""delta-rs's side of the benchmarks."""

import deltalake
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from server import Wire, serve, string

ZSTD = deltalake.WriterProperties(compression="ZSTD", compression_level=3)


class Worker:
    def __init__(self) -> None:
        self.input: pa.Table = pa.table({})
        self.database = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.tables: dict[str, deltalake.DeltaTable] = {}

    def load(self, file: str, *_: str) -> None:
        self.input = unsliced(pq.read_table(file))
        pa.default_memory_pool().release_unused()

    def append(self, target: str) -> None:
        # An open table is not replayed from its checkpoint at each commit.
        deltalake.write_deltalake(
            self.tables.get(target, target), self.input, mode="append", engine="rust", writer_properties=ZSTD
        )
        if target not in self.tables:
            self.tables[target] = deltalake.DeltaTable(target)

    def sorted_write(self, target: str, partition: str, keys: str) -> None:
        # delta-rs cannot sort, and DuckDB does it several times as fast as PyArrow.
        rows = self.database.from_arrow(self.input).order(f"{partition}, {keys}")
        ordered = pa.RecordBatchReader.from_stream(rows).cast(self.input.schema)
        deltalake.write_deltalake(target, ordered, partition_by=[partition], engine="rust", writer_properties=ZSTD)

    def upsert(self, table: str, key: str) -> None:
        merge = deltalake.DeltaTable(table).merge(self.input, f"t.{key} = s.{key}", "s", "t", writer_properties=ZSTD)
        merge.when_matched_update_all().when_not_matched_insert_all().execute()

    def delete(self, table: str, condition: str) -> None:
        deltalake.DeltaTable(table).delete(condition, writer_properties=ZSTD)

    def optimize(self, table: str, size: str, columns: str) -> None:
        optimizer = deltalake.DeltaTable(table).optimize
        if columns:
            optimizer.z_order(columns.split(","), target_size=int(size), writer_properties=ZSTD)
        else:
            optimizer.compact(target_size=int(size), writer_properties=ZSTD)

    def scan(self, table: str) -> Wire:
        self.input = pa.table({})
        self.input = deltalake.DeltaTable(table).to_pyarrow_table()
        return f"long:{self.input.num_rows}"


def unsliced(table: pa.Table) -> pa.Table:
    """Gives each batch buffers of its own, which this version of delta-rs needs."""
    return pa.Table.from_batches([batch.take(pa.array(range(len(batch)))) for batch in table.to_batches()])


if __name__ == "__main__":
    worker = Worker()
    serve(
        {
            "version": lambda: string(
                f"{deltalake.__version__} with PyArrow {pa.__version__} and DuckDB {duckdb.__version__}"
            ),
            "load": worker.load,
            "append": worker.append,
            "sorted-write": worker.sorted_write,
            "scan": worker.scan,
            "upsert": worker.upsert,
            "delete": worker.delete,
            "optimize": worker.optimize,
        }
    )
