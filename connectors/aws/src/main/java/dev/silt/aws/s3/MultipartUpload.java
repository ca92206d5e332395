package dev.silt.aws.s3;

import dev.silt.aws.AwsErrors;
import dev.silt.columnar.task.Workers;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** One multipart upload, whose parts are sent in the background. One thread at a time may use it. */
final class MultipartUpload {
    private static final int FIRST_PART_BYTES = 5 << 20;
    private static final int PARTS_PER_DOUBLING = 1250;

    /** The bytes that all uploads of this process may have on their way. A writer that would pass it waits. */
    private static final int MOST_BYTES_IN_FLIGHT = (int) Math.max(
            2L * FIRST_PART_BYTES,
            Math.min(32L * FIRST_PART_BYTES, Runtime.getRuntime().maxMemory() / 12));

    private static final Semaphore IN_FLIGHT = new Semaphore(MOST_BYTES_IN_FLIGHT, true);

    private final S3Object object;
    private final Connection connection;
    private final BucketLocation location;
    private final String id;
    private final List<CompletableFuture<CompletedPart>> parts = new ArrayList<>();
    private long size;

    MultipartUpload(S3Object object, @Nullable String storageClass) throws IOException {
        this.object = object;
        connection = object.connection();
        location = object.location();
        id = connection
                .call(
                        "s3:PutObject",
                        location,
                        s3 -> s3.createMultipartUpload(start -> start.bucket(location.bucket())
                                .key(location.key())
                                .storageClass(storageClass)
                                .serverSideEncryption(connection.encryption)
                                .ssekmsKeyId(connection.kmsKey)))
                .uploadId();
    }

    /** Parts grow, so that the 10,000 that S3 allows hold more than a terabyte. */
    static int partBytes(int partsBefore) {
        return FIRST_PART_BYTES << Math.min(7, partsBefore / PARTS_PER_DOUBLING);
    }

    int parts() {
        return parts.size();
    }

    /** Starts the next part once there is room for it. It throws the failure of an earlier one. */
    void send(Body body) throws IOException {
        for (CompletableFuture<CompletedPart> part : parts) {
            if (part.isCompletedExceptionally()) {
                join(part);
            }
        }
        int number = parts.size() + 1;
        int permits = Math.min(body.size(), MOST_BYTES_IN_FLIGHT);
        IN_FLIGHT.acquireUninterruptibly(permits);
        size += body.size();
        parts.add(CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return upload(number, body);
                    } catch (IOException e) {
                        throw new CompletionException(e);
                    } finally {
                        IN_FLIGHT.release(permits);
                    }
                },
                Workers.sharedExecutor()));
    }

    void complete() throws IOException {
        List<CompletedPart> sent = new ArrayList<>();
        for (CompletableFuture<CompletedPart> part : parts) {
            sent.add(join(part));
        }
        try {
            connection.call(
                    "s3:PutObject",
                    location,
                    s3 -> s3.completeMultipartUpload(end -> end.bucket(location.bucket())
                            .key(location.key())
                            .uploadId(id)
                            .multipartUpload(upload -> upload.parts(sent))));
        } catch (IOException e) {
            // An attempt whose reply was lost may have completed it.
            FileInfo file = AwsErrors.code(e.getCause()).equals("NoSuchUpload") ? object.status(location.key()) : null;
            if (file == null || file.size() != size) {
                throw e;
            }
        }
    }

    /** Never throws, since the failure that led here matters more. */
    void abort() {
        // A part that arrives after the abort would be stored, and paid for.
        parts.forEach(part -> part.exceptionally(failure -> null).join());
        boolean interrupted = Thread.interrupted();
        try {
            connection.call(
                    "s3:AbortMultipartUpload",
                    location,
                    s3 -> s3.abortMultipartUpload(abort ->
                            abort.bucket(location.bucket()).key(location.key()).uploadId(id)));
        } catch (IOException | CancellationException e) {
            LoggerFactory.getLogger(MultipartUpload.class)
                    .warn("Could not abort the upload of {}: {}.", location, e.getMessage());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private CompletedPart upload(int number, Body body) throws IOException {
        UploadPartRequest request = UploadPartRequest.builder()
                .bucket(location.bucket())
                .key(location.key())
                .uploadId(id)
                .partNumber(number)
                .overrideConfiguration(connection.uploadDeadline(body.size()))
                .build();
        String tag = connection
                .call("s3:PutObject", location, s3 -> s3.uploadPart(request, body.request()))
                .eTag();
        return CompletedPart.builder().partNumber(number).eTag(tag).build();
    }

    private static CompletedPart join(CompletableFuture<CompletedPart> part) throws IOException {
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
