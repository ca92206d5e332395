package dev.silt.table.ingest;

import org.jspecify.annotations.Nullable;

/** What became of a call: it is in the table from {@code version} on, unless there is a failure. */
record Outcome(PendingRows call, long version, @Nullable Throwable failure) {
    static Outcome failed(PendingRows call, Throwable failure) {
        return new Outcome(call, -1, failure);
    }

    void announce() {
        if (failure == null) {
            call.durable().complete(version);
        } else {
            call.durable().completeExceptionally(failure);
        }
    }
}
