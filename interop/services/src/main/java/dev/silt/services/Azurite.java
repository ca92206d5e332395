package dev.silt.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** One server of Azurite, Microsoft's emulator of Blob Storage, for this process. It is started on first use, with one container. */
public final class Azurite {
    public static final String ACCOUNT = "madeup";
    public static final String KEY = Base64.getEncoder().encodeToString("made-up-account-key".getBytes(UTF_8));
    public static final String CONTAINER = "lake";

    private static final OnFirstUse SERVER = new OnFirstUse(Azurite::start);

    private Azurite() {}

    public static Endpoint endpoint() {
        return SERVER.endpoint();
    }

    /** The account's URL at the server, or at a proxy before it. */
    public static String url(Endpoint server) {
        return server.url() + "/" + ACCOUNT;
    }

    public static String connectionString(Endpoint server) {
        return "DefaultEndpointsProtocol=http;AccountName=" + ACCOUNT + ";AccountKey=" + KEY + ";BlobEndpoint="
                + url(server);
    }

    /** A shared access signature that allows everything in the account. */
    public static String sas(Instant expiry) {
        String end = expiry.truncatedTo(ChronoUnit.SECONDS).toString();
        String signed = String.join("\n", ACCOUNT, "rwdlc", "b", "sco", "", end, "", "", "2020-12-06", "", "");
        try {
            Mac hmac = Mac.getInstance("HmacSHA256");
            hmac.init(new SecretKeySpec(Base64.getDecoder().decode(KEY), "HmacSHA256"));
            String signature = Base64.getEncoder().encodeToString(hmac.doFinal(signed.getBytes(UTF_8)));
            return "sv=2020-12-06&ss=b&srt=sco&sp=rwdlc&se=" + URLEncoder.encode(end, UTF_8) + "&sig="
                    + URLEncoder.encode(signature, UTF_8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Puts an empty blob that is marked as a folder, as an account with a hierarchical namespace shows its folders. */
    public static void putFolder(String key) throws IOException {
        create(endpoint(), "/" + key + "?", Map.of("x-ms-blob-type", "BlockBlob", "x-ms-meta-hdi_isfolder", "true"));
    }

    private static Endpoint start() throws IOException {
        LocalServer server = new LocalServer();
        server.start(
                "azurite-blob",
                List.of(
                        "--blobHost=" + LocalServer.HOST,
                        "--blobPort=" + server.port,
                        "--blobKeepAliveTimeout=600",
                        "--inMemoryPersistence",
                        "--disableTelemetry",
                        "--silent"),
                Map.of("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY));
        Endpoint started = new Endpoint(server.port);
        create(started, "?restype=container&", Map.of());
        return started;
    }

    private static void create(Endpoint server, String target, Map<String, String> headers) throws IOException {
        URI uri = URI.create(
                url(server) + "/" + CONTAINER + target + sas(Instant.now().plus(Duration.ofHours(1))));
        HttpURLConnection request = (HttpURLConnection) uri.toURL().openConnection();
        request.setRequestMethod("PUT");
        headers.forEach(request::setRequestProperty);
        request.setDoOutput(true);
        request.getOutputStream().close();
        if (request.getResponseCode() != HttpURLConnection.HTTP_CREATED) {
            throw new IOException("Azurite answered " + request.getResponseCode() + " " + request.getResponseMessage());
        }
    }
}
