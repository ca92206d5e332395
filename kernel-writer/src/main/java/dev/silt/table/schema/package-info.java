/**
 * Rules for table schemas and for the rows that are written to them. Start at {@link dev.silt.table.schema.SchemaRules}
 * for what a schema may be, {@link dev.silt.table.schema.SchemaEvolution} for schema evolution, and
 * {@link dev.silt.table.schema.FittedSource} for how input rows are converted and checked.
 */
@Internal
@NullMarked
package dev.silt.table.schema;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
