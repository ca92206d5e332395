package dev.silt.table.storage.object;

import dev.silt.columnar.task.Workers;
import dev.silt.table.storage.BucketLocation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;

/** Sends the parts of one large object in the background. One thread at a time may use it. */
final class PartSender {
    private static final int FIRST_PART_BYTES = 5 << 20;
    private static final int PARTS_PER_DOUBLING = 1250;

    /** The bytes that all uploads of this process may have in flight. A writer that would exceed it blocks. */
    private static final int MOST_BYTES_IN_FLIGHT = (int) Math.max(
            2L * FIRST_PART_BYTES,
            Math.min(32L * FIRST_PART_BYTES, Runtime.getRuntime().maxMemory() / 12));

    private static final Semaphore IN_FLIGHT = new Semaphore(MOST_BYTES_IN_FLIGHT, true);

    private final ObjectClient client;
    private final Retries retries;
    private final BucketLocation file;
    private final ObjectClient.Upload upload;
    private final List<CompletableFuture<String>> parts = new ArrayList<>();
    private long size;

    PartSender(ObjectClient client, Retries retries, BucketLocation file, boolean data) throws IOException {
        this.client = client;
        this.retries = retries;
        this.file = file;
        upload = retries.call(() -> client.startUpload(file, data));
    }

    /** Parts grow, so that the 10,000 that S3 allows hold more than a terabyte. GCS needs a multiple of 256 KiB. */
    static int partBytes(int partsBefore) {
        return FIRST_PART_BYTES << Math.min(7, partsBefore / PARTS_PER_DOUBLING);
    }

    int parts() {
        return parts.size();
    }

    /** Starts the next part once there is room for it. It throws the failure of an earlier one. */
    void send(Body body, boolean last) throws IOException {
        for (CompletableFuture<String> part : parts) {
            if (part.isCompletedExceptionally() || upload.isSequential()) {
                join(part);
            }
        }
        int number = parts.size() + 1;
        long position = size;
        int permits = Math.min(body.size(), MOST_BYTES_IN_FLIGHT);
        IN_FLIGHT.acquireUninterruptibly(permits);
        size += body.size();
        parts.add(CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return retries.call(() -> upload.send(number, position, body, last));
                    } catch (IOException e) {
                        throw new CompletionException(e);
                    } finally {
                        IN_FLIGHT.release(permits);
                    }
                },
                Workers.sharedExecutor()));
    }

    void complete() throws IOException {
        List<String> sent = new ArrayList<>();
        for (CompletableFuture<String> part : parts) {
            sent.add(join(part));
        }
        try {
            retries.run(() -> upload.complete(sent));
        } catch (NoSuchFileException partsAreGone) {
            // An attempt whose reply was lost may have completed it.
            if (retries.call(() -> client.status(file)).size() != size) {
                throw partsAreGone;
            }
        }
    }

    /** Never throws, since the failure that led here matters more. */
    void abort() {
        // A part that arrives after the abort would be stored, and paid for.
        parts.forEach(part -> part.exceptionally(failure -> "").join());
        boolean interrupted = Thread.interrupted();
        try {
            retries.run(upload::abort);
        } catch (IOException | CancellationException e) {
            LoggerFactory.getLogger(PartSender.class)
                    .warn("Could not abort the upload of {}: {}.", file, e.getMessage());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static String join(CompletableFuture<String> part) throws IOException {
        try {
            return part.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw e;
        }
    }
}
