package dev.silt.examples.service;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

/** A client of the service on loopback. */
record Http(int port, int managementPort) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    HttpResponse<String> post(String json) throws IOException, InterruptedException {
        return post(BodyPublishers.ofString(json));
    }

    HttpResponse<String> post(BodyPublisher json) throws IOException, InterruptedException {
        return CLIENT.send(
                request(port, "readings")
                        .header("Content-Type", "application/json")
                        .POST(json)
                        .build(),
                BodyHandlers.ofString());
    }

    HttpResponse<String> actuator(String path) throws IOException, InterruptedException {
        return CLIENT.send(request(managementPort, "actuator/" + path).build(), BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(int port, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/" + path));
    }
}
