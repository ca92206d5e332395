package dev.silt.aws.s3;

import dev.silt.aws.AwsErrors;
import dev.silt.aws.AwsOptions;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.ConditionalPutCheck;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.NotWrittenException;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/** A table in an S3 bucket. Put-if-absent is a put with {@code If-None-Match: *}. */
final class S3Storage implements Storage {
    private static final int REQUESTS_AT_ONCE = 64;
    private static final int KEYS_PER_DELETE = 1000;
    static final int PRECONDITION_FAILED = 412;
    private static final Set<Integer> REFUSALS = Set.of(301, 400, 401, 403, 404, 405, 501);

    private final Connection connection;
    private final BucketLocation root;

    private S3Storage(Connection connection, BucketLocation root) {
        this.connection = connection;
        this.root = root;
    }

    static Storage open(String location, Map<String, String> options) {
        BucketLocation root = BucketLocation.parse(location);
        if (!root.bucket().matches("[A-Za-z0-9][A-Za-z0-9._-]+") || ("/" + root.prefix()).matches(".*/\\.{0,2}/.*")) {
            throw new InvalidCallException(location + " is not of the form s3://bucket/folder.");
        }
        // The second ending is that of a directory bucket's access points.
        if (root.bucket().endsWith("--x-s3") || root.bucket().endsWith("--xa-s3")) {
            throw new UnsupportedFeatureException(
                    location + " is in a directory bucket, which cannot list a log in order."
                            + " Use a general purpose bucket.");
        }
        try {
            return new S3Storage(Connection.of(AwsOptions.of(options)), root);
        } catch (SdkException e) {
            throw StorageException.of("open " + location, AwsErrors.explain(e, "S3"));
        }
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public InputFile open(String path, long length) {
        return new S3InputFile(anywhere(path), length);
    }

    @Override
    public byte[] read(String path) throws IOException {
        return anywhere(path).read();
    }

    @Override
    public OutputFile create(String path) {
        return new S3OutputFile(inside(path), connection.storageClass);
    }

    @Override
    public OutputFile createAtomically(String path) {
        return new S3OutputFile(inside(path), null);
    }

    @Override
    public @Nullable FileInfo putIfAbsent(String path, byte[] bytes) throws IOException {
        ConditionalPutCheck check = connection.check(root.bucket());
        if (check != null) {
            check.require(this, path, this::putOnCondition);
        }
        return putOnCondition(path, bytes);
    }

    @Override
    public void overwrite(String path, byte[] bytes) throws IOException {
        inside(path).put(Body.of(bytes), put -> put);
    }

    @Override
    public @Nullable FileInfo status(String path) throws IOException {
        return anywhere(path).status(path);
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) throws IOException {
        String prefix = root.inside(folder).prefix();
        return new Listing(
                connection,
                root,
                ListObjectsV2Request.builder()
                        .prefix(prefix)
                        .delimiter("/")
                        .startAfter(after.isEmpty() ? null : prefix + after));
    }

    @Override
    public boolean listsFromName() {
        return true;
    }

    @Override
    public int requestsAtOnce() {
        return REQUESTS_AT_ONCE;
    }

    @Override
    public int writeBufferBytes() {
        return MultipartUpload.partBytes(0);
    }

    @Override
    public Iterator<FileInfo> listRecursively(String folder) throws IOException {
        return new Listing(
                connection,
                root,
                ListObjectsV2Request.builder().prefix(root.inside(folder).prefix()));
    }

    @Override
    public void delete(Collection<String> paths) throws IOException {
        List<String> keys = paths.stream().map(path -> root.inside(path).key()).toList();
        BatchDelete delete = new BatchDelete(this::deleteObjects, connection.attempts, Thread::sleep);
        for (int from = 0; from < keys.size(); from += KEYS_PER_DELETE) {
            delete.run(keys.subList(from, Math.min(keys.size(), from + KEYS_PER_DELETE)));
        }
    }

    private @Nullable FileInfo putOnCondition(String path, byte[] bytes) throws IOException {
        try {
            String tag = inside(path).put(Body.of(bytes), put -> put.ifNoneMatch("*"));
            return new FileInfo(path, bytes.length, System.currentTimeMillis(), tag);
        } catch (IOException e) {
            int status = AwsErrors.status(e.getCause());
            if (status == PRECONDITION_FAILED) {
                return null;
            }
            // After a retry, a refusal says nothing of what became of the earlier attempt.
            boolean certain = REFUSALS.contains(status)
                    && e.getCause() instanceof SdkException cause
                    && AwsErrors.attempts(cause) == 1;
            throw certain ? new NotWrittenException(e) : e;
        }
    }

    private List<S3Error> deleteObjects(List<String> keys) throws IOException {
        List<ObjectIdentifier> objects = keys.stream()
                .map(key -> ObjectIdentifier.builder().key(key).build())
                .toList();
        return connection
                .call(
                        "s3:DeleteObject",
                        root,
                        s3 -> s3.deleteObjects(request -> request.bucket(root.bucket())
                                .delete(delete -> delete.objects(objects).quiet(true))))
                .errors();
    }

    private S3Object anywhere(String path) {
        BucketLocation file = root.anywhere(path);
        if (!file.isOnS3()) {
            throw new InvalidCallException(path + " is not on S3.");
        }
        return new S3Object(connection, file);
    }

    private S3Object inside(String path) {
        return new S3Object(connection, root.inside(path));
    }
}
