/**
 * What S3, Azure and GCS have in common: retries, renewed credentials, overlapped reads, uploads in parts, paged
 * listings and batch deletes. A connector adds only an {@link dev.silt.table.storage.object.ObjectClient}. Start at
 * {@link dev.silt.table.storage.object.ObjectStorage}.
 */
@Internal
@NullMarked
package dev.silt.table.storage.object;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
