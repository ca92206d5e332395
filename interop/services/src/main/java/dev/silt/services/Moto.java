package dev.silt.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One moto server, which stands in for Glue, for this process. It is started on first use. */
public final class Moto {
    private static @Nullable Endpoint endpoint;

    private Moto() {}

    public static synchronized Endpoint endpoint() {
        if (endpoint == null) {
            try {
                LocalServer server = new LocalServer();
                server.start(
                        "moto_server",
                        List.of("-H", LocalServer.HOST, "-p", Integer.toString(server.port)),
                        Map.of("AWS_EC2_METADATA_DISABLED", "true"));
                endpoint = new Endpoint(server.port);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return endpoint;
    }
}
