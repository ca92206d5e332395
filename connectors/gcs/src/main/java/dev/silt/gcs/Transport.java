package dev.silt.gcs;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.apache.v2.ApacheHttpTransport;
import dev.silt.table.storage.object.StoreOptions;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.http.HttpClientConnection;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpException;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.protocol.HttpContext;
import org.apache.http.protocol.HttpRequestExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An HTTP transport that enforces a deadline on uploads. Sockets have no write timeout, so an upload would otherwise
 * hang if the store stopped reading it.
 */
final class Transport extends HttpRequestExecutor {
    private final StoreOptions options;

    private Transport(StoreOptions options) {
        this.options = options;
    }

    static HttpTransport create(StoreOptions options) {
        return new ApacheHttpTransport(ApacheHttpTransport.newDefaultHttpClientBuilder()
                .setMaxConnTotal(StoreOptions.MOST_CONNECTIONS)
                .setMaxConnPerRoute(StoreOptions.MOST_CONNECTIONS)
                .disableContentCompression()
                .disableCookieManagement()
                .disableAuthCaching()
                .setRequestExecutor(new Transport(options))
                .build());
    }

    @Override
    protected @Nullable HttpResponse doSendRequest(
            HttpRequest request, HttpClientConnection connection, HttpContext context)
            throws IOException, HttpException {
        if (!(request instanceof HttpEntityEnclosingRequest upload) || upload.getEntity() == null) {
            return super.doSendRequest(request, connection, context);
        }
        long millis =
                options.uploadDeadline(upload.getEntity().getContentLength()).toMillis();
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, millis, TimeUnit.MILLISECONDS);
        var unused = late.thenAccept(isLate -> {
            if (isLate) {
                shutDown(connection);
            }
        });
        try {
            return super.doSendRequest(request, connection, context);
        } catch (IOException e) {
            throw late.getNow(false) ? new SocketTimeoutException("the upload timed out") : e;
        } finally {
            late.complete(false);
        }
    }

    private static void shutDown(HttpClientConnection connection) {
        try {
            connection.shutdown();
        } catch (IOException e) {
            LoggerFactory.getLogger(Transport.class).debug("Could not close a connection that timed out.", e);
        }
    }
}
