/**
 * Finds the local files for a path, folder or glob, and turns their partition folders into columns. Start at
 * {@code InputFiles}.
 */
@Internal
@NullMarked
package dev.silt.columnar.files;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
