/** Entries in the AWS Glue catalog, through which Athena finds a table. Needs {@code software.amazon.awssdk:glue}. */
@NullMarked
package dev.silt.aws.glue;

import org.jspecify.annotations.NullMarked;
