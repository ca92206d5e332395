package dev.silt.aws.s3;

import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** The files under a prefix, fetched a page at a time. */
final class Listing implements Iterator<FileInfo> {
    private final Connection connection;
    private final BucketLocation table;
    private final Deque<FileInfo> page = new ArrayDeque<>();
    private @Nullable ListObjectsV2Request request;

    Listing(Connection connection, BucketLocation table, ListObjectsV2Request.Builder first) throws IOException {
        this.connection = connection;
        this.table = table;
        // XML cannot carry every character that a key may hold.
        request = first.bucket(table.bucket()).encodingType(EncodingType.URL).build();
        fill();
    }

    @Override
    public boolean hasNext() {
        try {
            fill();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return !page.isEmpty();
    }

    @Override
    public FileInfo next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return page.remove();
    }

    // A page may be empty and still have a successor.
    private void fill() throws IOException {
        while (page.isEmpty() && request != null) {
            ListObjectsV2Request current = request;
            ListObjectsV2Response reply = connection.call("s3:ListBucket", table, s3 -> s3.listObjectsV2(current));
            int prefix = table.prefix().length();
            for (var object : reply.contents()) {
                // Hadoop and the console mark folders with empty objects.
                if (!object.key().endsWith("/")) {
                    page.add(new FileInfo(
                            object.key().substring(prefix),
                            object.size(),
                            object.lastModified().toEpochMilli(),
                            object.eTag()));
                }
            }
            String token = reply.nextContinuationToken();
            request = token == null || token.isEmpty()
                    ? null
                    : current.toBuilder().continuationToken(token).build();
        }
    }
}
