/** Storage for {@code s3://} locations. Start at {@code S3Objects}, which makes the requests. */
@Internal
@NullMarked
package dev.silt.aws.s3;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
