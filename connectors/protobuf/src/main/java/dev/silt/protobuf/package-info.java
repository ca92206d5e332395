/** Protobuf messages as rows to write. */
@NullMarked
package dev.silt.protobuf;

import org.jspecify.annotations.NullMarked;
