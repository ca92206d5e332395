/** Finds the local files that a path, folder or glob stands for, and makes columns of their partition folders. */
@Internal
@NullMarked
package dev.silt.columnar.files;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
