package dev.silt.gcs;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpHeaders;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.json.JsonHttpContent;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.StorageObject;
import dev.silt.columnar.ServiceFailure;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.object.Body;
import dev.silt.table.storage.object.ObjectClient;
import java.io.IOException;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * An object that is sent as consecutive chunks. A chunk can be sent again whole, because GCS ignores the bytes that it has
 * already. Google's client has an uploader too, but that one pulls from a stream and cannot be written to.
 */
final class ResumableUpload implements ObjectClient.Upload {
    private static final int INCOMPLETE = 308;
    private static final int CANCELLED = 499;

    private final Storage client;
    private final BucketLocation file;
    private final GenericUrl session;
    private final CRC32C crc = new CRC32C();
    private String checksum = "";
    private int partsInChecksum;

    ResumableUpload(Storage client, BucketLocation file) throws IOException {
        this.client = client;
        this.file = file;
        GenericUrl start = new GenericUrl(
                        client.getRootUrl() + "upload/" + client.getServicePath() + "b/" + file.bucket() + "/o")
                .set("uploadType", "resumable")
                .set("name", file.key());
        var metadata = new JsonHttpContent(client.getJsonFactory(), new StorageObject().setName(file.key()));
        HttpResponse reply =
                GcsErrors.inBucket(() -> exchange(client.getRequestFactory().buildPostRequest(start, metadata), 0));
        session = new GenericUrl(reply.getHeaders().getLocation());
    }

    @Override
    public boolean isSequential() {
        return true;
    }

    @Override
    public String send(int number, long position, Body part, boolean last) throws IOException {
        if (number > partsInChecksum) {
            checksum = BodyContent.checksum(crc, part);
            partsInChecksum = number;
        }
        long end = position + part.size();
        HttpResponse reply = GcsErrors.about(file, () -> {
            HttpRequest put = client.getRequestFactory().buildPutRequest(session, new BodyContent(part));
            HttpHeaders headers = put.getHeaders();
            headers.setContentRange("bytes " + position + "-" + (end - 1) + "/" + (last ? Long.toString(end) : "*"));
            if (last) {
                headers.set("X-Goog-Hash", "crc32c=" + checksum);
            }
            return exchange(put, INCOMPLETE);
        });
        if (last
                ? !reply.isSuccessStatusCode()
                : !("bytes=0-" + (end - 1)).equals(reply.getHeaders().getRange())) {
            throw new ServiceFailure(ServiceFailure.Kind.OUTAGE, "the store kept only a part of what was sent", null);
        }
        return checksum;
    }

    /** The last chunk has completed the object. */
    @Override
    public void complete(List<String> parts) {}

    @Override
    public void abort() throws IOException {
        GcsErrors.about(file, () -> exchange(client.getRequestFactory().buildDeleteRequest(session), CANCELLED));
    }

    /**
     * Sends a request and discards the reply's body. It throws for any status other than a success or {@code expected}.
     */
    private HttpResponse exchange(HttpRequest request, int expected) throws IOException {
        HttpResponse reply = request.setThrowExceptionOnExecuteError(false).execute();
        if (!reply.isSuccessStatusCode() && reply.getStatusCode() != expected) {
            throw GoogleJsonResponseException.from(client.getJsonFactory(), reply);
        }
        reply.ignore();
        return reply;
    }
}
