package dev.silt.aws.s3;

import dev.silt.aws.AwsErrors;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import java.io.EOFException;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** The requests that read or write one key in one go. */
record S3Object(Connection connection, BucketLocation location) {
    private static final int NOT_FOUND = 404;
    private static final int OUT_OF_RANGE = 416;
    private static final int SERVER_ERROR = 500;

    byte[] read() throws IOException {
        return connection.call(
                "s3:GetObject",
                location,
                s3 -> s3.getObjectAsBytes(get().build()).asByteArrayUnsafe());
    }

    void read(long position, byte[] into, int offset, int length) throws IOException {
        GetObjectRequest request =
                get().range("bytes=" + position + "-" + (position + length - 1)).build();
        long found;
        try {
            found = connection.call(
                    "s3:GetObject",
                    location,
                    s3 -> s3.getObject(request, (reply, body) -> {
                        if (reply.contentLength() != length) {
                            body.abort();
                            return reply.contentLength();
                        }
                        try {
                            if (body.readNBytes(into, offset, length) < length) {
                                throw new EOFException("the reply was cut short");
                            }
                        } catch (IOException e) {
                            throw RetryableException.create(String.valueOf(e.getMessage()), e);
                        }
                        return reply.contentLength();
                    }));
        } catch (IOException e) {
            if (AwsErrors.status(e.getCause()) != OUT_OF_RANGE) {
                throw e;
            }
            found = 0;
        }
        if (found != length) {
            throw new EOFException(
                    "the store has " + found + " bytes at " + position + " where " + length + " should be");
        }
    }

    @Nullable
    FileInfo status(String path) throws IOException {
        try {
            HeadObjectResponse found = connection.call(
                    "s3:GetObject",
                    location,
                    s3 -> s3.headObject(head -> head.bucket(location.bucket()).key(location.key())));
            return new FileInfo(
                    path, found.contentLength(), found.lastModified().toEpochMilli(), found.eTag());
        } catch (IOException e) {
            int status = AwsErrors.status(e.getCause());
            if (status == NOT_FOUND) {
                return null;
            }
            if (status > 0 && status < SERVER_ERROR) {
                // The reply to HEAD has no body, so it takes a GET to learn the cause.
                read(0, new byte[1], 0, 1);
            }
            throw e;
        }
    }

    /** Puts the whole object, and returns its tag. */
    String put(Body body, UnaryOperator<PutObjectRequest.Builder> settings) throws IOException {
        PutObjectRequest request = settings.apply(PutObjectRequest.builder())
                .bucket(location.bucket())
                .key(location.key())
                .serverSideEncryption(connection.encryption)
                .ssekmsKeyId(connection.kmsKey)
                .overrideConfiguration(connection.uploadDeadline(body.size()))
                .build();
        return connection
                .call("s3:PutObject", location, s3 -> s3.putObject(request, body.request()))
                .eTag();
    }

    private GetObjectRequest.Builder get() {
        return GetObjectRequest.builder().bucket(location.bucket()).key(location.key());
    }
}
