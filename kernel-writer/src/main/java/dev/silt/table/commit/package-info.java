/** The one transaction: what a commit holds, when it conflicts, and how it reaches the commit store. */
@NullMarked
package dev.silt.table.commit;

import org.jspecify.annotations.NullMarked;
