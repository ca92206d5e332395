/**
 * The {@code silt} command. Start at {@code Main}, which lists the subcommands. Each is a {@code Subcommand} that
 * declares its options, calls the library and prints the result. Groups of options that commands share are picocli
 * mixins.
 */
@Internal
@NullMarked
package dev.silt.cli;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
