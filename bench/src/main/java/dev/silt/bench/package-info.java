/** The command that runs Silt and its peers in turn and prints the comparison. */
@NullMarked
package dev.silt.bench;

import org.jspecify.annotations.NullMarked;
