/**
 * Protobuf messages as rows to write. Pass them to a write as they are, and get a table's schema from
 * {@link dev.silt.protobuf.ProtobufSchemas}.
 */
@NullMarked
package dev.silt.protobuf;

import org.jspecify.annotations.NullMarked;
