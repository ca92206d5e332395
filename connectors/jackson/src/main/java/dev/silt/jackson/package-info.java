/**
 * The {@code JsonNode} trees of Jackson 2 and Jackson 3 as rows to write. Start at
 * {@link dev.silt.jackson.JacksonFormat}.
 */
@Internal
@NullMarked
package dev.silt.jackson;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
