/**
 * Parquet's value encodings and page compression, over primitive arrays. Each encoding has its own encoder or decoder
 * class. Start at {@code PageBytes}, the cursor that all decoders read from, and at {@code Compressor}.
 */
@Internal
@NullMarked
package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
