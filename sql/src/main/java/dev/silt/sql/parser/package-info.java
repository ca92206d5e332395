/** Reads the text of statements and queries into records, in which no name has been looked up yet. */
@Internal
@NullMarked
package dev.silt.sql.parser;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
