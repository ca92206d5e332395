/** Avro records and files as rows to write. */
@NullMarked
package dev.silt.avro;

import org.jspecify.annotations.NullMarked;
