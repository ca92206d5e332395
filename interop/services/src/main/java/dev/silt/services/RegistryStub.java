package dev.silt.services;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A schema registry on loopback, written from the documentation of Confluent's REST API. It has the two requests that a
 * reader needs, with their error codes, and basic authentication.
 */
public final class RegistryStub implements AutoCloseable {
    /** The path of each request so far. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    /** Statuses with which the next requests are answered. */
    public final Queue<Integer> failures = new ConcurrentLinkedQueue<>();

    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final HttpServer server;
    private volatile String authorization = "";

    public RegistryStub() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    /** A message as a registry's serializers frame it. */
    public static byte[] framed(int schemaId, byte[] body) {
        return ByteBuffer.allocate(5 + body.length)
                .put((byte) 0)
                .putInt(schemaId)
                .put(body)
                .array();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public void requireLogin(String user, String password) {
        authorization =
                "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
    }

    /** Adds a schema. Each of {@code members} is one more of the answer's, such as {@code "schemaType":"JSON"}. */
    public void add(int id, String schema, String... members) {
        answers.put("/schemas/ids/" + id, json(schema, members));
    }

    /** Adds a schema that others can refer to. */
    public void add(String subject, int version, String schema) {
        answers.put(
                "/subjects/" + subject + "/versions/" + version,
                json(schema, "\"subject\":\"" + subject + "\"", "\"version\":" + version));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static String json(String schema, String... members) {
        String text = schema.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
        return "{\"schema\":\"" + text + "\"" + (members.length == 0 ? "" : "," + String.join(",", members)) + "}";
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        requests.add(path);
        Integer failure = failures.poll();
        String answer = answers.get(path);
        if (failure != null) {
            send(exchange, failure, "<html>Try again</html>");
        } else if (!authorization.isEmpty()
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            send(exchange, 401, "{\"error_code\":401,\"message\":\"Unauthorized\"}");
        } else if (answer != null) {
            send(exchange, 200, answer);
        } else {
            int code = path.startsWith("/schemas/ids/") ? 40403 : path.startsWith("/subjects/") ? 40401 : 404;
            send(exchange, 404, "{\"error_code\":" + code + ",\"message\":\"Not found\"}");
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
