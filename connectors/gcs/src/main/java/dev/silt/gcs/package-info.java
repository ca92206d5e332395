/** Storage for {@code gs://} locations. Start at {@code GcsObjects}, which makes the requests. */
@Internal
@NullMarked
package dev.silt.gcs;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
