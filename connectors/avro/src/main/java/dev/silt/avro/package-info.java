/**
 * Avro records and files as rows to write. Pass records to a write as they are, read files with
 * {@link dev.silt.avro.AvroInput}, and get a table's schema from {@link dev.silt.avro.AvroSchemas}.
 */
@NullMarked
package dev.silt.avro;

import org.jspecify.annotations.NullMarked;
