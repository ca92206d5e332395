/**
 * Storage for {@code abfss://}, {@code abfs://} and {@code az://} locations. Start at {@code Blobs}, which makes the
 * requests, and {@code Account}, which finds the credentials.
 */
@Internal
@NullMarked
package dev.silt.azure;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
