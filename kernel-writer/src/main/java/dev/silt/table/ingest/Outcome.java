package dev.silt.table.ingest;

import org.jspecify.annotations.Nullable;

/** The outcome of an append call: the version that has its rows, or its failure. */
record Outcome(PendingRows call, long version, @Nullable Throwable failure) {
    static Outcome failed(PendingRows call, Throwable failure) {
        return new Outcome(call, -1, failure);
    }

    void complete() {
        if (failure == null) {
            call.durable().complete(version);
        } else {
            call.durable().completeExceptionally(failure);
        }
    }
}
