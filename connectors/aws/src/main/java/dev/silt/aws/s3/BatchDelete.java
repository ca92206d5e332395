package dev.silt.aws.s3;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.model.S3Error;

/** Deletes keys with one request. Its reply is 200 even if keys failed, so the SDK does not try those again; this does. */
record BatchDelete(Request request, int attempts, Pause pause) {
    private static final BackoffStrategy BACKOFF =
            BackoffStrategy.exponentialDelayHalfJitter(Duration.ofMillis(500), Duration.ofSeconds(20));

    /** A DeleteObjects request, which returns the keys that failed. */
    interface Request {
        List<S3Error> send(List<String> keys) throws IOException;
    }

    /** Waits between two attempts. */
    interface Pause {
        void sleep(long millis) throws InterruptedException;
    }

    void run(List<String> keys) throws IOException {
        List<String> remaining = keys;
        for (int attempt = 1; ; attempt++) {
            List<S3Error> errors = request.send(remaining).stream()
                    .filter(error -> !"NoSuchKey".equals(error.code()))
                    .toList();
            if (errors.isEmpty()) {
                return;
            }
            S3Error first = errors.get(0);
            boolean denied = "AccessDenied".equals(first.code());
            if (denied || attempt == attempts) {
                throw new IOException(
                        (denied ? "access was denied to s3:DeleteObject" : "the store answered " + first.code())
                                + " for " + errors.size() + " of the files, such as " + first.key());
            }
            remaining = errors.stream().map(S3Error::key).toList();
            try {
                pause.sleep(BACKOFF.computeDelay(attempt + 1).toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw (CancellationException) new CancellationException("The operation was cancelled.").initCause(e);
            }
        }
    }
}
