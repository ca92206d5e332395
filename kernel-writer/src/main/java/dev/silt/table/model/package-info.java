/** What the log says about a table, as plain serialisable values. */
@NullMarked
package dev.silt.table.model;

import org.jspecify.annotations.NullMarked;
