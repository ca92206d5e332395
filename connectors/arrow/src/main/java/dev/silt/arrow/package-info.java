/** Arrow vectors to column batches and back. */
@NullMarked
package dev.silt.arrow;

import org.jspecify.annotations.NullMarked;
