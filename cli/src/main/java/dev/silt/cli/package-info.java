/** The {@code silt} command. Each subcommand is one class that parses, calls the library and prints. */
@Internal
@NullMarked
package dev.silt.cli;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
