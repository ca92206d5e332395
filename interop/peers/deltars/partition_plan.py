"""Opens a table, and prints how many files a read of partition 7 must open."""

import sys

import deltalake

print(len(deltalake.DeltaTable(sys.argv[1]).file_uris([("part", "=", "7")])), flush=True)
