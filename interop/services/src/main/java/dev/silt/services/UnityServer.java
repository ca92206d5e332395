package dev.silt.services;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The real Unity Catalog server, without authorization. It refuses to start outside a {@link LoopbackNamespace}. */
public final class UnityServer {
    /** The path of the server's API. */
    public static final String API = "/api/2.1/unity-catalog";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final LocalServer server;

    /**
     * Starts a server with the catalog {@code main}, whose managed tables are on local disk.
     *
     * @param store the only place to which the server's AWS settings lead
     * @param javaOptions for the server's JVM
     * @param moreProperties further lines of its {@code server.properties}
     */
    public UnityServer(Endpoint store, String javaOptions, String... moreProperties)
            throws IOException, InterruptedException {
        LoopbackNamespace.requireInside();
        server = new LocalServer();
        Files.write(
                Files.createDirectories(server.folder.resolve("etc/conf")).resolve("server.properties"),
                Stream.concat(
                                Stream.of(
                                        "server.env=test",
                                        "server.authorization=disable",
                                        "storage-root.tables=file://" + server.folder.resolve("tables")),
                                Stream.of(moreProperties))
                        .toList());
        Map<String, String> environment =
                new HashMap<>(store.configure(new ProcessBuilder()).environment());
        environment.putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", javaOptions));
        server.start(
                "unity-catalog",
                List.of(server.folder.toString(), "--port", Integer.toString(server.port)),
                environment);
        call("POST", "/catalogs", "{\"name\":\"main\"}");
    }

    public String url() {
        return LocalServer.endpoint(server.port);
    }

    /** Silt's settings for the catalog {@code main}. */
    public Map<String, String> settings() {
        return Map.of("type", "unity", "uri", url(), "token", "made-up-token");
    }

    /** A table's entry, as the Delta API gives it in JSON. */
    public String entry(String table) throws IOException, InterruptedException {
        String[] name = table.split("\\.", 3);
        return call("GET", "/delta/v1/catalogs/" + name[0] + "/schemas/" + name[1] + "/tables/" + name[2], "");
    }

    /** The first text of this name in a table's entry. */
    public String field(String table, String name) throws IOException, InterruptedException {
        return Pattern.compile('"' + name + "\":\"([^\"]*)")
                .matcher(entry(table))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** The body of the reply to a request that must succeed. */
    public String call(String method, String path, String json) throws IOException, InterruptedException {
        HttpResponse<String> reply = send(method, API + path, json);
        if (reply.statusCode() != 200) {
            throw new IOException(method + " " + path + " gave " + reply.body());
        }
        return reply.body();
    }

    /** The reply to a request, whose path starts at the server's root. */
    public HttpResponse<String> send(String method, String path, String json) throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create(url() + path))
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
