package dev.silt.services;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The part of Google Cloud Storage's JSON API that Silt uses, in memory, with one bucket. It stands in for Google's
 * storage-testbench, which is in no package registry. To check it, start that on 127.0.0.1 with a bucket {@code lake} and set
 * {@code SILT_GCS_PORT} to its port: the same tests then run against the testbench. It has no batches, pages or check of tokens, so the tests of those fail there.
 */
public final class FakeGcs {
    /** Every access token that starts so is accepted. */
    public static final String TOKEN = "made-up-access-token";

    private static final Pattern OBJECTS = Pattern.compile("(?:/upload|/download)?/storage/v1/b/([^/]+)/o(?:/(.+))?");
    private static final Pattern CHUNK = Pattern.compile("bytes (\\d+)-\\d+/(\\d+|\\*)");
    private static final int CHUNK_UNIT = 256 << 10;
    private static @Nullable Endpoint endpoint;

    private record Blob(byte[] bytes, long generation, Instant created) {}

    private record Session(String name, ByteArrayOutputStream bytes) {}

    private record Answer(int status, byte[] body, Map<String, String> headers) {
        static Answer json(int status, String text) {
            return new Answer(status, text.getBytes(UTF_8), Map.of("Content-Type", "application/json; charset=UTF-8"));
        }

        static Answer empty(int status, Map<String, String> headers) {
            return new Answer(status, new byte[0], headers);
        }
    }

    private final TreeMap<String, Blob> blobs = new TreeMap<>();
    private final Map<String, Session> sessions = new HashMap<>();
    private long generation;

    private FakeGcs() {}

    /** The one server of this process, which is started on first use. */
    public static synchronized Endpoint endpoint() {
        if (endpoint == null) {
            String port = System.getenv("SILT_GCS_PORT");
            // A server's thread keeps the process alive unless a daemon thread starts it.
            endpoint = port != null
                    ? new Endpoint(Integer.parseInt(port))
                    : CompletableFuture.supplyAsync(
                                    FakeGcs::start, work -> daemon(work).start())
                            .join();
        }
        return endpoint;
    }

    static String error(int status, String reason, String message) {
        return "{\"error\":{\"code\":" + status + ",\"message\":" + quoted(message) + ",\"errors\":[{\"reason\":"
                + quoted(reason) + "}]}}";
    }

    private static Endpoint start() {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 512);
            server.createContext("/", new FakeGcs()::serve);
            server.setExecutor(Executors.newCachedThreadPool(FakeGcs::daemon));
            server.start();
            return new Endpoint(server.getAddress().getPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "fake-gcs");
        thread.setDaemon(true);
        return thread;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Headers headers = exchange.getRequestHeaders();
            byte[] body = exchange.getRequestBody().readAllBytes();
            Answer answer = header(headers, "Authorization").startsWith("Bearer " + TOKEN)
                    ? answer(exchange.getRequestMethod(), exchange.getRequestURI(), headers, body)
                    : failure(401, "authError", "Invalid Credentials");
            answer.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(answer.status(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    private synchronized Answer answer(String method, URI uri, Headers headers, byte[] body) {
        if (uri.getPath().equals("/batch/storage/v1")) {
            return batch(headers, body);
        }
        Matcher path = OBJECTS.matcher(uri.getPath());
        if (!path.matches() || !path.group(1).equals("lake")) {
            return failure(404, "notFound", "The specified bucket does not exist.");
        }
        Map<String, String> query = query(uri);
        String name = path.group(2);
        if (query.containsKey("upload_id")) {
            return resume(method, query.get("upload_id"), headers, body);
        }
        if (name == null) {
            return method.equals("GET") ? list(query) : insert(query, headers, body);
        }
        Blob blob = method.equals("DELETE") ? blobs.remove(name) : blobs.get(name);
        if (blob == null) {
            return failure(404, "notFound", "No such object: lake/" + name);
        }
        if (method.equals("DELETE")) {
            return Answer.empty(204, Map.of());
        }
        return "media".equals(query.get("alt"))
                ? download(blob.bytes(), header(headers, "Range"))
                : Answer.json(200, describe(name, blob));
    }

    private Answer insert(Map<String, String> query, Headers headers, byte[] body) {
        String name = Objects.requireNonNull(query.get("name"));
        if ("resumable".equals(query.get("uploadType"))) {
            String id = UUID.randomUUID().toString();
            sessions.put(id, new Session(name, new ByteArrayOutputStream()));
            String location = "http://" + header(headers, "Host")
                    + "/upload/storage/v1/b/lake/o?uploadType=resumable&upload_id=" + id;
            return Answer.empty(200, Map.of("Location", location));
        }
        if ("0".equals(query.get("ifGenerationMatch")) && blobs.containsKey(name)) {
            return failure(412, "conditionNotMet", "At least one of the pre-conditions you specified did not hold.");
        }
        List<String> parts = parts(headers, body);
        return store(name, parts.get(1).getBytes(ISO_8859_1), parts.get(0));
    }

    private Answer resume(String method, String id, Headers headers, byte[] body) {
        Session session = method.equals("DELETE") ? sessions.remove(id) : sessions.get(id);
        if (session == null) {
            return failure(404, "notFound", "No such upload");
        }
        if (method.equals("DELETE")) {
            return Answer.empty(499, Map.of());
        }
        Matcher range = CHUNK.matcher(header(headers, "Content-Range"));
        int stored = session.bytes().size();
        if (!range.matches() || Integer.parseInt(range.group(1)) > stored) {
            return failure(400, "invalid", "The chunk does not follow the bytes that were uploaded.");
        }
        boolean last = !range.group(2).equals("*");
        if (!last && body.length % CHUNK_UNIT != 0) {
            return failure(400, "invalid", "A chunk must be a multiple of 256 KiB.");
        }
        // Bytes that are sent again are ignored.
        int known = Math.min(body.length, stored - Integer.parseInt(range.group(1)));
        session.bytes().write(body, known, body.length - known);
        return last
                ? store(session.name(), session.bytes().toByteArray(), header(headers, "X-Goog-Hash"))
                : Answer.empty(
                        308, Map.of("Range", "bytes=0-" + (session.bytes().size() - 1)));
    }

    /** Unlike the real service, this insists on a checksum, which {@code declared} must hold. */
    private Answer store(String name, byte[] bytes, String declared) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        byte[] sum =
                ByteBuffer.allocate(Integer.BYTES).putInt((int) crc.getValue()).array();
        if (!declared.contains(Base64.getEncoder().withoutPadding().encodeToString(sum))) {
            return failure(400, "invalid", "The CRC32C does not match.");
        }
        Blob blob = new Blob(bytes, ++generation, Instant.now().truncatedTo(ChronoUnit.MILLIS));
        blobs.put(name, blob);
        return Answer.json(200, describe(name, blob));
    }

    private static Answer download(byte[] bytes, String range) {
        if (range.isEmpty()) {
            return new Answer(200, bytes, Map.of());
        }
        String[] ends = range.substring("bytes=".length()).split("-", -1);
        int from = Integer.parseInt(ends[0]);
        return from >= bytes.length
                ? failure(416, "requestedRangeNotSatisfiable", "The requested range cannot be satisfied.")
                : new Answer(
                        206,
                        Arrays.copyOfRange(bytes, from, Math.min(bytes.length, Integer.parseInt(ends[1]) + 1)),
                        Map.of());
    }

    private Answer list(Map<String, String> query) {
        String prefix = query.getOrDefault("prefix", "");
        String from = query.getOrDefault("pageToken", query.getOrDefault("startOffset", prefix));
        int most = Integer.parseInt(query.getOrDefault("maxResults", "1000"));
        List<String> items = new ArrayList<>();
        String next = "";
        for (Map.Entry<String, Blob> blob : blobs.tailMap(from).entrySet()) {
            String name = blob.getKey();
            if (name.startsWith(prefix)
                    && !(query.containsKey("delimiter") && name.indexOf('/', prefix.length()) >= 0)) {
                if (items.size() == most) {
                    next = ",\"nextPageToken\":" + quoted(name);
                    break;
                }
                items.add(describe(name, blob.getValue()));
            }
        }
        return Answer.json(200, items.isEmpty() ? "{}" : "{\"items\":[" + String.join(",", items) + "]" + next + "}");
    }

    private Answer batch(Headers headers, byte[] body) {
        List<String> requests = parts(headers, body);
        if (requests.size() > 100) {
            return failure(400, "invalid", "A batch holds at most 100 requests.");
        }
        StringBuilder answers = new StringBuilder();
        for (String request : requests) {
            String[] words = request.split(" ", 3);
            Answer answer = answer(words[0], URI.create(words[1]), new Headers(), new byte[0]);
            answers.append(
                    "--answer\r\nContent-Type: application/http\r\n\r\nHTTP/1.1 " + answer.status() + " Status\r\n"
                            + "Content-Type: application/json\r\nContent-Length: " + answer.body().length + "\r\n\r\n"
                            + new String(answer.body(), UTF_8) + "\r\n");
        }
        return new Answer(
                200,
                (answers + "--answer--\r\n").getBytes(UTF_8),
                Map.of("Content-Type", "multipart/mixed; boundary=answer"));
    }

    /** The contents of the parts of a multipart body, with a character for each byte. */
    private static List<String> parts(Headers headers, byte[] body) {
        String boundary = header(headers, "Content-Type").replaceFirst(".*boundary=\"?([^\";]+).*", "$1");
        String[] pieces = ("\r\n" + new String(body, ISO_8859_1)).split(Pattern.quote("\r\n--" + boundary), -1);
        return Arrays.stream(pieces, 1, pieces.length - 1)
                .map(part -> part.substring(part.indexOf("\r\n\r\n") + 4))
                .toList();
    }

    private static Map<String, String> query(URI uri) {
        Map<String, String> values = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            values.put(sides[0], sides.length == 2 ? URLDecoder.decode(sides[1], UTF_8) : "");
        }
        return values;
    }

    private static String header(Headers headers, String name) {
        return Objects.requireNonNullElse(headers.getFirst(name), "");
    }

    private static String describe(String name, Blob blob) {
        return "{\"name\":" + quoted(name) + ",\"size\":\"" + blob.bytes().length + "\",\"generation\":\""
                + blob.generation() + "\",\"timeCreated\":\"" + blob.created() + "\",\"updated\":\"" + blob.created()
                + "\"}";
    }

    private static Answer failure(int status, String reason, String message) {
        return Answer.json(status, error(status, reason, message));
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
