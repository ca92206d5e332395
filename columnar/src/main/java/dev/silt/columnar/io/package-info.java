/**
 * {@code InputFile} and {@code OutputFile}, through which formats read and write files in any store, and their
 * implementations for local disk.
 */
@Internal
@NullMarked
package dev.silt.columnar.io;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
