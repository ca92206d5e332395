/** Short-lived credentials for an object store, such as those that a catalog hands out for one table. */
@NullMarked
package dev.silt.table.credentials;

import org.jspecify.annotations.NullMarked;
