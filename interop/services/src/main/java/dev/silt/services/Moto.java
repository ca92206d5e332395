package dev.silt.services;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One moto server, which stands in for Glue, for this process. It is started on first use. */
public final class Moto {
    private static final OnFirstUse SERVER = new OnFirstUse(Moto::start);

    private Moto() {}

    public static Endpoint endpoint() {
        return SERVER.endpoint();
    }

    private static Endpoint start() throws IOException {
        LocalServer server = new LocalServer();
        server.start(
                "moto_server",
                List.of("-H", LocalServer.HOST, "-p", Integer.toString(server.port)),
                Map.of("AWS_EC2_METADATA_DISABLED", "true"));
        return new Endpoint(server.port);
    }
}
