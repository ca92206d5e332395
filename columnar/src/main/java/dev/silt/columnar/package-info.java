/** Column batches and what is done to them. This package holds the errors that all of Silt throws. */
@NullMarked
package dev.silt.columnar;

import org.jspecify.annotations.NullMarked;
