/** The one commit loop: what a commit holds, when it conflicts, and how it reaches the log. */
@NullMarked
package dev.silt.table.commit;

import org.jspecify.annotations.NullMarked;
