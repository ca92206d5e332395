"""Creates a table of two rows and says so."""

import sys

import deltalake
import pyarrow as pa

deltalake.write_deltalake(sys.argv[1], pa.table({"id": [1, 2], "name": ["one", "two"]}), engine="rust")
print("committed", flush=True)
