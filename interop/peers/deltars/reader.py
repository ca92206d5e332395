"""Answers `rows TABLE VERSION` with the rows that delta-rs reads."""

import json

import deltalake
import pyarrow as pa

from server import Wire, entries, serve, string

NAMES = {"bool": "boolean", "int8": "byte", "int16": "short", "int32": "int", "int64": "long"}


def encode(scalar: pa.Scalar) -> Wire:
    kind = scalar.type
    if not scalar.is_valid:
        return None
    if pa.types.is_struct(kind):
        return entries([(string(name), encode(field)) for name, field in scalar.items()])
    if pa.types.is_map(kind):
        return entries([(encode(entry[0]), encode(entry[1])) for entry in scalar.values])
    if pa.types.is_nested(kind):
        return [encode(element) for element in scalar.values]
    # Python's dates end at the year 9999, so these stay numbers.
    if pa.types.is_timestamp(kind):
        return f"{'timestamp' if kind.tz else 'timestamp_ntz'}:{scalar.value}"
    if pa.types.is_date(kind):
        return f"date:{scalar.value}"
    value = scalar.as_py()
    if isinstance(value, str):
        return string(value)
    if isinstance(value, bytes):
        return f"binary:{value.hex()}"
    if pa.types.is_decimal(kind):
        return f"decimal:{value}"
    return f"{NAMES.get(str(kind), kind)}:{json.dumps(value)}"


def rows(table: str, version: str) -> Wire:
    query = deltalake.QueryBuilder().register("t", deltalake.DeltaTable(table, version=int(version)))
    return [
        encode(row)
        for batch in pa.table(query.execute("SELECT * FROM t").read_all()).to_batches()
        for row in batch.to_struct_array()
    ]


if __name__ == "__main__":
    serve({"rows": rows})
