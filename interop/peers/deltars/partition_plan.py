"""Opens a table, and prints how many files a read of partition 7 must open."""

import sys

import deltalake

table = deltalake.DeltaTable(sys.argv[1])
print(len(table.file_uris(file_pruning_predicate=[("part", "=", "7")])), flush=True)
