/** The values of VARIANT columns: their binary encoding, and their forms as JSON and as Java objects. */
@NullMarked
package dev.silt.columnar.variant;

import org.jspecify.annotations.NullMarked;
