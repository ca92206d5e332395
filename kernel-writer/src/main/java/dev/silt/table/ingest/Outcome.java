package dev.silt.table.ingest;

import org.jspecify.annotations.Nullable;

/** What became of a parcel: it is in the table from {@code version} on, unless there is a failure. */
record Outcome(Parcel parcel, long version, @Nullable Throwable failure) {
    static Outcome failed(Parcel parcel, Throwable failure) {
        return new Outcome(parcel, -1, failure);
    }

    void announce() {
        if (failure == null) {
            parcel.durable().complete(version);
        } else {
            parcel.durable().completeExceptionally(failure);
        }
    }
}
