/**
 * The values of VARIANT columns: their binary encoding, and conversion to and from JSON and Java objects. Start at
 * {@link dev.silt.columnar.variant.Variant}.
 */
@NullMarked
package dev.silt.columnar.variant;

import org.jspecify.annotations.NullMarked;
