/**
 * Parses SQL text into the records of {@code Statement} and {@code Query}, without resolving any name. Start at
 * {@code Script}. The grammar is {@code StatementGrammar.g4}.
 */
@Internal
@NullMarked
package dev.silt.sql.parser;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
