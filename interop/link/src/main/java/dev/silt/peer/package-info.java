/** Calls to an engine in another process: a line of JSON to its standard input, and a line back. */
@NullMarked
package dev.silt.peer;

import org.jspecify.annotations.NullMarked;
