package dev.silt.table.messages;

import dev.silt.table.commit.ConflictException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongSupplier;

/** Helpers for waiting on an appender's futures and interpreting their failures. */
public final class AppenderFutures {
    private AppenderFutures() {}

    /** Waits for the version, and throws the appender's own exception. */
    public static long version(CompletableFuture<Long> durable) {
        try {
            return durable.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Runs a commit that has offsets of its own, and reports a conflict as an appender's future would. */
    public static CompletableFuture<Long> of(LongSupplier commit) {
        try {
            return CompletableFuture.completedFuture(commit.getAsLong());
        } catch (ConflictException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Waits for the commit. Returns false if it was refused because another writer moved the source's offset. */
    public static boolean isStored(CompletableFuture<Long> durable) {
        try {
            version(durable);
            return true;
        } catch (ConflictException e) {
            if (e.kind() != ConflictException.Kind.APPLICATION) {
                throw e;
            }
            return false;
        }
    }
}
