package dev.silt.azure;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.http.rest.Response;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.batch.BlobBatch;
import com.azure.storage.blob.batch.BlobBatchClient;
import com.azure.storage.blob.batch.BlobBatchClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.task.Workers;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.credentials.StorageCredentials.AzureSas;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.object.Body;
import dev.silt.table.storage.object.ObjectClient;
import dev.silt.table.storage.object.ObjectStorage;
import dev.silt.table.storage.object.RenewedCredentials;
import dev.silt.table.storage.object.StoreOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@link ObjectClient} with Azure's Blob service, which also serves accounts with a hierarchical namespace
 * (ADLS Gen2). Commits use a conditional put with {@code If-None-Match: *}.
 */
final class Blobs implements ObjectClient {
    private static final int NOT_FOUND = 404;
    private static final int PRECONDITION_FAILED = 412;
    private static final int OUT_OF_RANGE = 416;
    private static final int KEYS_PER_BATCH = 256;
    private static final int LONGEST_PAGE = 5000;
    private static final int DELETES_AT_ONCE = 32;

    private final Account account;
    private final BlobServiceClient service;
    private final @Nullable RenewedCredentials<AzureSas> credentials;
    private final AzureSasCredential signature = new AzureSasCredential("not yet fetched");

    private Blobs(Account account, StoreOptions options, @Nullable RenewedCredentials<AzureSas> credentials) {
        this.account = account;
        this.credentials = credentials;
        service = credentials == null
                ? Connections.to(account, options.timeout())
                : Connections.to(account, options.timeout(), signature);
    }

    static Storage storage(String location, Map<String, String> allOptions, @Nullable CredentialSource source) {
        if (location.matches("(?s).*[?&]sig=.*")) {
            throw new InvalidCallException(
                    "A location cannot hold a SAS token, which would end up in logs. Give it as the"
                            + " storage option azure.sasToken, or in AZURE_STORAGE_SAS_TOKEN.");
        }
        BucketLocation root = ObjectStorage.parse(
                location,
                "[\\w$][\\w-]*(@[A-Za-z0-9][A-Za-z0-9-]*(\\.[A-Za-z0-9-]+)+)?",
                "abfss://container@account.dfs.core.windows.net/folder or az://container/folder");
        StoreOptions options = options(allOptions);
        RenewedCredentials<AzureSas> credentials = RenewedCredentials.of(source, location, AzureSas.class);
        return new ObjectStorage(
                new Blobs(Account.of(root, options, System.getenv()), options, credentials),
                root,
                options,
                credentials);
    }

    static StoreOptions options(Map<String, String> all) {
        return StoreOptions.of(
                all,
                "azure",
                "azure",
                "azure.account",
                "azure.accountKey",
                "azure.connectionString",
                "azure.endpoint",
                "azure.sasToken");
    }

    @Override
    public boolean reaches(BucketLocation file) {
        return account.holds(file);
    }

    @Override
    public boolean isVendorsOwn() {
        return account.isAtHost(".*\\.core\\.(windows\\.net|usgovcloudapi\\.net|chinacloudapi\\.cn)");
    }

    @Override
    public int keysPerDelete() {
        return KEYS_PER_BATCH;
    }

    @Override
    public byte[] read(BucketLocation file) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        download(file, null, bytes);
        return bytes.toByteArray();
    }

    @Override
    public long read(BucketLocation file, long position, byte[] into, int offset, int length) throws IOException {
        ByteBuffer target = ByteBuffer.wrap(into, offset, length);
        try {
            download(file, new BlobRange(position, (long) length), new OutputStream() {
                @Override
                public void write(int next) {
                    target.put((byte) next);
                }

                @Override
                public void write(byte[] bytes, int from, int count) {
                    target.put(bytes, from, count);
                }
            });
        } catch (ServiceFailure e) {
            if (AzureErrors.status(e) != OUT_OF_RANGE) {
                throw e;
            }
        }
        return (long) target.position() - offset;
    }

    @Override
    public FileInfo status(BucketLocation file) throws IOException {
        BlobProperties found = call(file, BlockBlobClient::getProperties);
        if (isFolder(found.getMetadata())) {
            throw new NoSuchFileException(file.toString());
        }
        return info(file.key(), found.getBlobSize(), found.getLastModified(), found.getETag());
    }

    @Override
    public void put(BucketLocation file, Body body, boolean data) throws IOException {
        upload(file, body, new BlobRequestConditions());
    }

    @Override
    public @Nullable String putIfAbsent(BucketLocation file, Body body) throws IOException {
        try {
            return upload(file, body, new BlobRequestConditions().setIfNoneMatch("*"));
        } catch (ServiceFailure e) {
            // The usual answer is 409, and the documented one for a failed condition is 412.
            if (AzureErrors.code(e).matches("(Blob|Path)AlreadyExists")
                    || AzureErrors.status(e) == PRECONDITION_FAILED) {
                return null;
            }
            throw e;
        }
    }

    @Override
    public Upload startUpload(BucketLocation file, boolean data) {
        return new BlockUpload(this, file, UUID.randomUUID());
    }

    /**
     * Lists one page. An account with a hierarchical namespace sorts a slash before every other character. That affects
     * only the order of files in subfolders, which no caller relies on.
     */
    @Override
    public Page list(Query query) throws IOException {
        // OneLake can return no blobs at all for a listing that starts at a name.
        boolean fromName = !query.after().isEmpty() && !account.isAtHost(".*\\.fabric\\.microsoft\\.com");
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(query.folder().prefix())
                .setStartFrom(fromName ? query.after() : null)
                .setMaxResultsPerPage(Math.min(LONGEST_PAGE, query.pageSize()))
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        PagedResponse<BlobItem> page = inContainer(query.folder(), container -> {
            // Azure does not accept a start name with slashes together with a delimiter, so such a listing is flat.
            PagedIterable<BlobItem> blobs = query.recursive() || fromName
                    ? container.listBlobs(options, null)
                    : container.listBlobsByHierarchy("/", options, null);
            return (query.token() == null ? blobs.iterableByPage() : blobs.iterableByPage(query.token()))
                    .iterator()
                    .next();
        });
        List<FileInfo> files = new ArrayList<>();
        List<FileInfo> folders = new ArrayList<>();
        for (BlobItem blob : page.getValue()) {
            if (!Boolean.TRUE.equals(blob.isPrefix())) {
                BlobItemProperties found = blob.getProperties();
                (isFolder(blob.getMetadata()) ? folders : files)
                        .add(info(blob.getName(), found.getContentLength(), found.getLastModified(), found.getETag()));
            }
        }
        return new Page(files, folders, page.getContinuationToken());
    }

    @Override
    public Map<String, ServiceFailure> delete(BucketLocation table, List<String> keys) throws IOException {
        Map<String, ServiceFailure> failed = new ConcurrentHashMap<>();
        // A batch is a request to the container, which a SAS token for one folder does not allow.
        boolean singly = keys.size() == 1 || credentials != null || account.usesSas();
        List<Response<Void>> answers = singly ? null : deleteInBatch(table, keys);
        try (Workers workers =
                new Workers(Workers.sharedExecutor(), answers == null ? DELETES_AT_ONCE : 1, () -> false)) {
            workers.forEach(keys.size(), i -> {
                try {
                    // Reading the status of one part of a batch throws that part's error.
                    inContainer(
                            table,
                            container -> answers != null
                                    ? answers.get(i).getStatusCode()
                                    : container
                                            .getBlobClient(keys.get(i))
                                            .deleteWithResponse(null, null, null, Context.NONE)
                                            .getStatusCode());
                } catch (ServiceFailure e) {
                    if (AzureErrors.status(e) != NOT_FOUND) {
                        failed.put(keys.get(i), e);
                    }
                }
            });
        }
        return failed;
    }

    @Override
    public void deleteFolder(BucketLocation folder) throws IOException {
        try {
            inContainer(
                    folder, container -> container.getBlobClient(folder.key()).deleteIfExists());
        } catch (ServiceFailure e) {
            // Azure refuses to delete a folder in which a file has appeared.
            if (e.kind() != ServiceFailure.Kind.REFUSED) {
                throw e;
            }
        }
    }

    /** Makes one attempt at a request about a blob. */
    <T> T call(BucketLocation file, Function<BlockBlobClient, T> request) throws IOException {
        try {
            return inContainer(
                    file,
                    container ->
                            request.apply(container.getBlobClient(file.key()).getBlockBlobClient()));
        } catch (ServiceFailure e) {
            String code = AzureErrors.code(e);
            // InvalidBlockList means that another writer has committed the same blob, which discards this upload's
            // blocks.
            if ((AzureErrors.status(e) == NOT_FOUND && !code.equals("ContainerNotFound"))
                    || code.equals("InvalidBlockList")) {
                throw (IOException) new NoSuchFileException(file.toString()).initCause(e);
            }
            throw e;
        }
    }

    private <T> T inContainer(BucketLocation location, Function<BlobContainerClient, T> request) throws ServiceFailure {
        try {
            if (credentials != null) {
                signature.update(credentials.current().token());
            }
            return request.apply(service.getBlobContainerClient(Account.containerIn(location)));
        } catch (RuntimeException e) {
            throw AzureErrors.explain(e);
        }
    }

    /**
     * Deletes keys in one batch and returns the reply for each. Returns null if the whole batch is refused, as it is by
     * an account with access control lists on folders.
     */
    private @Nullable List<Response<Void>> deleteInBatch(BucketLocation table, List<String> keys)
            throws ServiceFailure {
        try {
            return inContainer(table, container -> {
                BlobBatchClient client = new BlobBatchClientBuilder(container).buildClient();
                BlobBatch batch = client.getBlobBatch();
                List<Response<Void>> answers = keys.stream()
                        .map(key ->
                                batch.deleteBlob(container.getBlobClient(key).getBlobUrl()))
                        .toList();
                client.submitBatchWithResponse(batch, false, null, Context.NONE);
                return answers;
            });
        } catch (ServiceFailure e) {
            if (e.isRetryable()) {
                throw e;
            }
            return null;
        }
    }

    private void download(BucketLocation file, @Nullable BlobRange range, OutputStream target) throws IOException {
        DownloadRetryOptions once = new DownloadRetryOptions().setMaxRetryRequests(0);
        call(file, blob -> blob.downloadStreamWithResponse(target, range, once, null, false, null, Context.NONE));
    }

    private String upload(BucketLocation file, Body body, BlobRequestConditions conditions) throws IOException {
        var options = new BlockBlobSimpleUploadOptions(BinaryData.fromListByteBuffer(body.buffers()))
                .setRequestConditions(conditions);
        return unquoted(call(file, blob -> blob.uploadWithResponse(options, null, Context.NONE))
                .getValue()
                .getETag());
    }

    private static boolean isFolder(@Nullable Map<String, String> metadata) {
        return metadata != null
                && metadata.entrySet().stream()
                        .anyMatch(entry -> entry.getKey().equalsIgnoreCase("hdi_isfolder")
                                && Boolean.parseBoolean(entry.getValue()));
    }

    private static FileInfo info(String key, long size, OffsetDateTime modified, String tag) {
        return new FileInfo(key, size, modified.toInstant().toEpochMilli(), unquoted(tag));
    }

    /** An ETag is quoted in a header but not in a listing. */
    private static String unquoted(String tag) {
        return tag.replace("\"", "");
    }
}
