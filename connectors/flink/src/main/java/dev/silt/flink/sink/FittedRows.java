package dev.silt.flink.sink;

import dev.silt.columnar.vector.Batch;
import dev.silt.table.model.TableMetadata;

/** Rows with exactly the columns of one version of a table's metadata, and checked against it. */
record FittedRows(TableMetadata metadata, Batch batch) {}
