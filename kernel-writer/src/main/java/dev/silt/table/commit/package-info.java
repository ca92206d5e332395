/**
 * The transaction that every change to a table goes through, and its two public exceptions,
 * {@link dev.silt.table.commit.ConflictException} and {@link dev.silt.table.commit.UnknownOutcomeException}.
 *
 * <p>The rest is internal. Start reading at {@code Transaction}, which asks an {@code Operation} for a {@code Commit}.
 * {@code CommitAttempts} is the retry loop, and {@code ConflictRules} decides what conflicts.
 */
@NullMarked
package dev.silt.table.commit;

import org.jspecify.annotations.NullMarked;
