/**
 * Entries in the AWS Glue catalog, through which Athena finds a table. Start at {@link dev.silt.aws.glue.GlueCatalog}.
 * It needs {@code software.amazon.awssdk:glue} on the class path.
 */
@NullMarked
package dev.silt.aws.glue;

import org.jspecify.annotations.NullMarked;
