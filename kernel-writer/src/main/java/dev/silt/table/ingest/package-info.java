/**
 * The streaming appender, which groups rows from many threads into background commits. Start at
 * {@link dev.silt.table.ingest.Appender}, which {@code DeltaTable.appender()} opens.
 *
 * <p>Inside, {@code Intake} converts and checks each call's rows, {@code Backlog} queues them, {@code BackgroundCommitter}
 * schedules commits and retries, and {@code GroupCommitter} commits.
 */
@NullMarked
package dev.silt.table.ingest;

import org.jspecify.annotations.NullMarked;
