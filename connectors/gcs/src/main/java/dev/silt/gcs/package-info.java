/** Storage for {@code gs://} locations. */
@Internal
@NullMarked
package dev.silt.gcs;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
