/** Storage for {@code s3://} locations. */
@Internal
@NullMarked
package dev.silt.aws.s3;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
