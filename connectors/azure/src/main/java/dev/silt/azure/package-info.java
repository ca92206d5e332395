/** Storage for {@code abfss://}, {@code abfs://} and {@code az://} locations. */
@Internal
@NullMarked
package dev.silt.azure;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
