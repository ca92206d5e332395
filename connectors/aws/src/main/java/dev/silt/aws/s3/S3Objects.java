package dev.silt.aws.s3;

import dev.silt.aws.AwsErrors;
import dev.silt.aws.AwsOptions;
import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.credentials.StorageCredentials.Aws;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.object.Body;
import dev.silt.table.storage.object.ObjectClient;
import dev.silt.table.storage.object.ObjectStorage;
import dev.silt.table.storage.object.RenewedCredentials;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;

/** Implements {@link ObjectClient} with S3's requests. Commits use a conditional put with {@code If-None-Match: *}. */
record S3Objects(Connection connection, @Nullable RenewedCredentials<Aws> credentials) implements ObjectClient {
    static final int PRECONDITION_FAILED = 412;
    private static final int NOT_FOUND = 404;
    private static final int OUT_OF_RANGE = 416;
    private static final int KEYS_PER_REQUEST = 1000;

    static Storage storage(String location, Map<String, String> options, @Nullable CredentialSource source) {
        BucketLocation root = ObjectStorage.parse(location, "[A-Za-z0-9][A-Za-z0-9._-]+", "s3://bucket/folder");
        // These suffixes mark S3 Express directory buckets and their access points.
        if (root.bucket().endsWith("--x-s3") || root.bucket().endsWith("--xa-s3")) {
            throw new UnsupportedFeatureException(
                    location + " is in a directory bucket, which cannot list a log in order."
                            + " Use a general purpose bucket.");
        }
        try {
            Connection connection = Connection.of(AwsOptions.of(options));
            RenewedCredentials<Aws> credentials = RenewedCredentials.of(source, location, Aws.class);
            return new ObjectStorage(new S3Objects(connection, credentials), root, connection.options, credentials);
        } catch (SdkException e) {
            throw StorageException.of("open " + location, AwsErrors.explain(e, "S3"));
        }
    }

    @Override
    public boolean reaches(BucketLocation file) {
        return file.isOnS3();
    }

    @Override
    public boolean isVendorsOwn() {
        return connection.amazon;
    }

    @Override
    public int keysPerDelete() {
        return KEYS_PER_REQUEST;
    }

    @Override
    public byte[] read(BucketLocation file) throws IOException {
        return call("s3:GetObject", file, s3 -> s3.getObjectAsBytes(get(file).build()))
                .asByteArrayUnsafe();
    }

    @Override
    public long read(BucketLocation file, long position, byte[] into, int offset, int length) throws IOException {
        GetObjectRequest request = get(file)
                .range("bytes=" + position + "-" + (position + length - 1))
                .build();
        try {
            return call(
                    "s3:GetObject",
                    file,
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
        } catch (ServiceFailure e) {
            if (AwsErrors.status(e.getCause()) == OUT_OF_RANGE) {
                return 0;
            }
            throw e;
        }
    }

    @Override
    public FileInfo status(BucketLocation file) throws IOException {
        try {
            HeadObjectResponse found = call(
                    "s3:GetObject",
                    file,
                    s3 -> s3.headObject(
                            head -> head.bucket(file.bucket()).key(file.key()).overrideConfiguration(this::sign)));
            return new FileInfo(
                    file.key(), found.contentLength(), found.lastModified().toEpochMilli(), found.eTag());
        } catch (ServiceFailure e) {
            if (AwsErrors.status(e.getCause()) == NOT_FOUND) {
                throw new NoSuchFileException(file.toString());
            }
            if (!e.isRetryable() && AwsErrors.status(e.getCause()) > 0) {
                // An error reply to HEAD has no body, so send a GET, which throws with the cause.
                read(file, 0, new byte[1], 0, 1);
            }
            throw e;
        }
    }

    @Override
    public void put(BucketLocation file, Body body, boolean data) throws IOException {
        put(file, body, PutObjectRequest.builder().storageClass(data ? connection.storageClass : null));
    }

    @Override
    public @Nullable String putIfAbsent(BucketLocation file, Body body) throws IOException {
        try {
            return put(file, body, PutObjectRequest.builder().ifNoneMatch("*"));
        } catch (ServiceFailure e) {
            if (AwsErrors.status(e.getCause()) == PRECONDITION_FAILED) {
                return null;
            }
            throw e;
        }
    }

    @Override
    public Upload startUpload(BucketLocation file, boolean data) throws IOException {
        String id = call(
                        "s3:PutObject",
                        file,
                        s3 -> s3.createMultipartUpload(start -> start.bucket(file.bucket())
                                .key(file.key())
                                .storageClass(data ? connection.storageClass : null)
                                .serverSideEncryption(connection.encryption)
                                .ssekmsKeyId(connection.kmsKey)
                                .overrideConfiguration(this::sign)))
                .uploadId();
        return new MultipartUpload(this, file, id);
    }

    @Override
    public Page list(Query query) throws IOException {
        ListObjectsV2Response reply = call(
                "s3:ListBucket",
                query.folder(),
                s3 -> s3.listObjectsV2(list -> list.bucket(query.folder().bucket())
                        .prefix(query.folder().prefix())
                        .delimiter(query.recursive() ? null : "/")
                        .startAfter(query.after().isEmpty() ? null : query.after())
                        .maxKeys(Math.min(KEYS_PER_REQUEST, query.pageSize()))
                        .continuationToken(query.token())
                        // XML cannot carry every character that a key may hold.
                        .encodingType(EncodingType.URL)
                        .overrideConfiguration(this::sign)));
        List<FileInfo> files = reply.contents().stream()
                .map(object -> new FileInfo(
                        object.key(), object.size(), object.lastModified().toEpochMilli(), object.eTag()))
                .toList();
        return new Page(files, List.of(), reply.nextContinuationToken());
    }

    @Override
    public Map<String, ServiceFailure> delete(BucketLocation table, List<String> keys) throws IOException {
        List<ObjectIdentifier> objects = keys.stream()
                .map(key -> ObjectIdentifier.builder().key(key).build())
                .toList();
        return failures(call(
                        "s3:DeleteObject",
                        table,
                        s3 -> s3.deleteObjects(request -> request.bucket(table.bucket())
                                .delete(delete -> delete.objects(objects).quiet(true))
                                .overrideConfiguration(this::sign)))
                .errors());
    }

    /** The keys of a DeleteObjects request that failed, each with its reason. */
    static Map<String, ServiceFailure> failures(List<S3Error> errors) {
        Map<String, ServiceFailure> failed = new HashMap<>();
        for (S3Error error : errors) {
            if ("AccessDenied".equals(error.code())) {
                failed.put(error.key(), new ServiceFailure(Kind.DENIED, "access was denied to s3:DeleteObject", null));
            } else if (!"NoSuchKey".equals(error.code())) {
                failed.put(error.key(), new ServiceFailure(Kind.THROTTLED, "the store answered " + error.code(), null));
            }
        }
        return failed;
    }

    /** Makes one attempt at a request. The cause of its failure is the SDK's exception. */
    <T> T call(String permission, BucketLocation file, Function<S3Client, T> request) throws IOException {
        try {
            return request.apply(connection.client);
        } catch (SdkException e) {
            if (AwsErrors.code(e).matches("NoSuch(Key|Upload)")) {
                throw (IOException) new NoSuchFileException(file.toString()).initCause(e);
            }
            throw AwsErrors.explain(e, permission);
        }
    }

    /** The client is shared between tables, so a table's own credentials go with each request. */
    void sign(AwsRequestOverrideConfiguration.Builder request) {
        if (credentials != null) {
            Aws keys = credentials.current();
            request.credentialsProvider(
                    AwsOptions.keys(keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken()));
        }
    }

    /** The credentials and the deadline of a request that uploads a body. */
    AwsRequestOverrideConfiguration settings(Body body) {
        var settings = AwsRequestOverrideConfiguration.builder()
                .apiCallAttemptTimeout(connection.options.uploadDeadline(body.size()));
        sign(settings);
        return settings.build();
    }

    static RequestBody content(Body body) {
        return RequestBody.fromContentProvider(body::stream, body.size(), "application/octet-stream");
    }

    private String put(BucketLocation file, Body body, PutObjectRequest.Builder put) throws IOException {
        PutObjectRequest request = put.bucket(file.bucket())
                .key(file.key())
                .serverSideEncryption(connection.encryption)
                .ssekmsKeyId(connection.kmsKey)
                .overrideConfiguration(settings(body))
                .build();
        return call("s3:PutObject", file, s3 -> s3.putObject(request, content(body)))
                .eTag();
    }

    private GetObjectRequest.Builder get(BucketLocation file) {
        return GetObjectRequest.builder().bucket(file.bucket()).key(file.key()).overrideConfiguration(this::sign);
    }
}
