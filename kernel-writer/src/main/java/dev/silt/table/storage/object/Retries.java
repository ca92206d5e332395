package dev.silt.table.storage.object;

import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import dev.silt.table.credentials.StorageCredentials;
import dev.silt.table.storage.Entropy;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a request after an outage or throttling, with pauses that grow. A request that is denied is repeated once
 * with new credentials, if they come from a source.
 */
record Retries(int attempts, @Nullable RenewedCredentials<?> credentials, Pause pause) {
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long FIRST_THROTTLED_PAUSE_MILLIS = 500;
    private static final long LONGEST_PAUSE_MILLIS = 20_000;

    /** One attempt. */
    interface Request<T extends @Nullable Object> {
        T send() throws IOException;
    }

    /** One attempt at a request that returns nothing. */
    interface Action {
        void send() throws IOException;
    }

    /** Waits between two attempts. */
    interface Pause {
        void sleep(long millis) throws InterruptedException;
    }

    <T extends @Nullable Object> T call(Request<T> request) throws IOException {
        boolean renewed = false;
        int attempt = 1;
        while (true) {
            StorageCredentials used = null;
            try {
                used = credentials == null ? null : credentials.renewIfDue();
                return request.send();
            } catch (ServiceFailure e) {
                if (e.kind() == Kind.DENIED && credentials != null && used != null && !renewed) {
                    credentials.denied(used);
                    renewed = true;
                } else if (e.isRetryable() && attempt < attempts) {
                    pauseAfter(attempt++, e.kind());
                } else {
                    throw attempt == 1 ? e : e.followedBy(", after " + attempt + " attempts");
                }
            }
        }
    }

    void run(Action action) throws IOException {
        call(() -> {
            action.send();
            return action;
        });
    }

    private void pauseAfter(int attempt, Kind kind) {
        long first = kind == Kind.THROTTLED ? FIRST_THROTTLED_PAUSE_MILLIS : FIRST_PAUSE_MILLIS;
        long most = Math.min(LONGEST_PAUSE_MILLIS, first << Math.min(attempt - 1, Integer.SIZE));
        try {
            pause.sleep(Entropy.RANDOM.nextLong(most / 2, most));
        } catch (InterruptedException e) {
            throw ServiceFailure.cancelled(e);
        }
    }
}
