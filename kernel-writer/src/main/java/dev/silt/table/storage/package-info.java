/** Where a table's files are kept: the contract that every store meets, and local disk. */
@NullMarked
package dev.silt.table.storage;

import org.jspecify.annotations.NullMarked;
