/** Small programs that use the library. */
@NullMarked
package dev.silt.examples;

import org.jspecify.annotations.NullMarked;
