"""Creates a table of two rows and says so."""

import sys

import deltalake
import pyarrow as pa

rows = pa.table({"id": [1, 2], "name": ["one", "two"]})
zstd = deltalake.WriterProperties(compression="ZSTD", compression_level=3)
deltalake.write_deltalake(sys.argv[1], rows, writer_properties=zstd)
print("committed", flush=True)
