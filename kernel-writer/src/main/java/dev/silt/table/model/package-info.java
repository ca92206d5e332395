/**
 * The actions of the Delta log as immutable, serializable values, and the types that results and errors share. Start at
 * {@link dev.silt.table.model.Action}.
 */
@NullMarked
package dev.silt.table.model;

import org.jspecify.annotations.NullMarked;
