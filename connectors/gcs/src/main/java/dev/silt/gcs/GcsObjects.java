package dev.silt.gcs;

import com.google.api.client.googleapis.batch.BatchRequest;
import com.google.api.client.googleapis.batch.json.JsonBatchCallback;
import com.google.api.client.googleapis.json.GoogleJsonError;
import com.google.api.client.http.HttpHeaders;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.StorageObject;
import dev.silt.columnar.ServiceFailure;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.credentials.StorageCredentials.GoogleToken;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.object.Body;
import dev.silt.table.storage.object.ObjectClient;
import dev.silt.table.storage.object.ObjectStorage;
import dev.silt.table.storage.object.RenewedCredentials;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@link ObjectClient} with GCS's JSON API. Commits use a conditional put with {@code ifGenerationMatch=0},
 * and an object's tag is its generation.
 */
record GcsObjects(Storage client, boolean isVendorsOwn) implements ObjectClient {
    private static final int PRECONDITION_FAILED = 412;
    private static final int OUT_OF_RANGE = 416;
    private static final int KEYS_PER_BATCH = 100;
    private static final int LONGEST_PAGE = 1000;
    private static final String FIELDS = "name,size,generation,timeCreated";

    static ObjectStorage storage(String location, Map<String, String> options, @Nullable CredentialSource source) {
        BucketLocation root = ObjectStorage.parse(location, "[a-z0-9][a-z0-9._-]+", "gs://bucket/folder");
        Connection connection = Connection.of(options);
        RenewedCredentials<GoogleToken> credentials = RenewedCredentials.of(source, location, GoogleToken.class);
        GcsObjects objects = new GcsObjects(connection.newClient(credentials), connection.isGoogles());
        return new ObjectStorage(objects, root, connection.options, credentials);
    }

    @Override
    public boolean reaches(BucketLocation file) {
        return file.scheme().equals("gs");
    }

    @Override
    public int keysPerDelete() {
        return KEYS_PER_BATCH;
    }

    @Override
    public byte[] read(BucketLocation file) throws IOException {
        return GcsErrors.about(file, () -> {
            try (InputStream body = get(file).executeMediaAsInputStream()) {
                return body.readAllBytes();
            }
        });
    }

    @Override
    public long read(BucketLocation file, long position, byte[] into, int offset, int length) throws IOException {
        return GcsErrors.about(file, () -> {
            Storage.Objects.Get get = get(file);
            get.getRequestHeaders().setRange("bytes=" + position + "-" + (position + length - 1));
            HttpResponse reply;
            try {
                reply = get.executeMedia();
            } catch (HttpResponseException e) {
                if (e.getStatusCode() == OUT_OF_RANGE) {
                    return 0L;
                }
                throw e;
            }
            Long sent = reply.getHeaders().getContentLength();
            if (sent != null && sent != length) {
                reply.disconnect();
                return sent;
            }
            try (InputStream body = reply.getContent()) {
                return (long) body.readNBytes(into, offset, length);
            }
        });
    }

    @Override
    public FileInfo status(BucketLocation file) throws IOException {
        return info(GcsErrors.about(file, () -> get(file).setFields(FIELDS).execute()));
    }

    @Override
    public void put(BucketLocation file, Body body, boolean data) throws IOException {
        GcsErrors.inBucket(() -> insert(file, body).execute());
    }

    @Override
    @SuppressWarnings("NullAway") // The request's type allows null, which the checker does not follow.
    public @Nullable String putIfAbsent(BucketLocation file, Body body) throws IOException {
        return GcsErrors.<@Nullable String>inBucket(() -> {
            try {
                return insert(file, body)
                        .setIfGenerationMatch(0L)
                        .execute()
                        .getGeneration()
                        .toString();
            } catch (HttpResponseException e) {
                if (e.getStatusCode() == PRECONDITION_FAILED) {
                    return null;
                }
                throw e;
            }
        });
    }

    @Override
    public Upload startUpload(BucketLocation file, boolean data) throws IOException {
        return new ResumableUpload(client, file);
    }

    @Override
    public Page list(Query query) throws IOException {
        Objects page = GcsErrors.inBucket(() -> client.objects()
                .list(query.folder().bucket())
                .setPrefix(query.folder().prefix())
                .setDelimiter(query.recursive() ? null : "/")
                .setStartOffset(query.after().isEmpty() ? null : query.after())
                .setMaxResults((long) Math.min(LONGEST_PAGE, query.pageSize()))
                .setPageToken(query.token())
                .setFields("nextPageToken,items(" + FIELDS + ")")
                .execute());
        List<StorageObject> objects = page.getItems() == null ? List.of() : page.getItems();
        return new Page(objects.stream().map(GcsObjects::info).toList(), List.of(), page.getNextPageToken());
    }

    @Override
    public Map<String, ServiceFailure> delete(BucketLocation table, List<String> keys) throws IOException {
        if (keys.size() > 1) {
            return GcsErrors.inBucket(() -> deleteInBatch(table.bucket(), keys));
        }
        try {
            GcsErrors.about(
                    table,
                    () -> client.objects().delete(table.bucket(), keys.get(0)).execute());
        } catch (NoSuchFileException missing) {
            // An object that is already missing counts as deleted.
        }
        return Map.of();
    }

    private Map<String, ServiceFailure> deleteInBatch(String bucket, List<String> keys) throws IOException {
        Map<String, ServiceFailure> failed = new HashMap<>();
        ServiceFailure unanswered = new ServiceFailure(ServiceFailure.Kind.OUTAGE, "the store gave no answer", null);
        BatchRequest batch = client.batch(client.getRequestFactory().getInitializer());
        for (String key : keys) {
            failed.put(key, unanswered);
            client.objects().delete(bucket, key).queue(batch, new JsonBatchCallback<>() {
                @Override
                public void onSuccess(@Nullable Void nothing, HttpHeaders headers) {
                    failed.remove(key);
                }

                @Override
                public void onFailure(@Nullable GoogleJsonError error, HttpHeaders headers) {
                    if (error != null && error.getCode() == GcsErrors.NOT_FOUND) {
                        failed.remove(key);
                    } else if (error != null) {
                        failed.put(key, GcsErrors.explain(error.getCode(), error));
                    }
                }
            });
        }
        batch.execute();
        return failed;
    }

    private Storage.Objects.Get get(BucketLocation file) throws IOException {
        return client.objects().get(file.bucket(), file.key());
    }

    private Storage.Objects.Insert insert(BucketLocation file, Body body) throws IOException {
        StorageObject metadata =
                new StorageObject().setName(file.key()).setCrc32c(BodyContent.checksum(new CRC32C(), body));
        Storage.Objects.Insert insert = client.objects()
                .insert(file.bucket(), metadata, new BodyContent(body))
                .setName(file.key())
                .setFields("generation");
        insert.setDisableGZipContent(true).getMediaHttpUploader().setDirectUploadEnabled(true);
        return insert;
    }

    /**
     * Uses {@code timeCreated} as the modification time, since {@code updated} also changes with the object's metadata.
     */
    private static FileInfo info(StorageObject object) {
        return new FileInfo(
                object.getName(),
                // Google's emulator leaves out a size of 0.
                object.getSize() == null ? 0 : object.getSize().longValueExact(),
                object.getTimeCreated().getValue(),
                object.getGeneration().toString());
    }
}
