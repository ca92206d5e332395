/** Reads the change data feed. Start at {@link dev.silt.table.operations.changefeed.ChangeFeed}. */
@Internal
@NullMarked
package dev.silt.table.operations.changefeed;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
