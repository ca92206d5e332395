/**
 * What the S3 and Glue clients share: {@link dev.silt.aws.AwsOptions} sets them up, and {@link dev.silt.aws.AwsErrors}
 * explains their failures.
 */
@Internal
@NullMarked
package dev.silt.aws;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
