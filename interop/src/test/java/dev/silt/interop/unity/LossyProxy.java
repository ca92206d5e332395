package dev.silt.interop.unity;

import com.sun.net.httpserver.HttpServer;
import dev.silt.services.UnityServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes requests on to the catalog, and loses the replies to some of those that create a table or add a commit. */
final class LossyProxy implements AutoCloseable {
    private final HttpServer proxy;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger commits = new AtomicInteger();
    final AtomicInteger lost = new AtomicInteger();

    LossyProxy(UnityServer server, int oneIn) throws IOException {
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.setExecutor(threads);
        proxy.createContext("/", exchange -> {
            try (exchange) {
                String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
                HttpResponse<String> reply = server.send(
                        exchange.getRequestMethod(), exchange.getRequestURI().toString(), body);
                if ((body.contains("add-commit") || body.contains("table-type"))
                        && commits.getAndIncrement() % oneIn == 0) {
                    lost.incrementAndGet();
                    return;
                }
                byte[] bytes = reply.body().getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(reply.statusCode(), bytes.length == 0 ? -1 : bytes.length);
                exchange.getResponseBody().write(bytes);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        proxy.start();
    }

    String url() {
        return "http://127.0.0.1:" + proxy.getAddress().getPort();
    }

    @Override
    public void close() {
        proxy.stop(0);
        threads.shutdownNow();
    }
}
