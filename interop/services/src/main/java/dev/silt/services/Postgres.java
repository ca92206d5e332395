package dev.silt.services;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A new PostgreSQL on loopback, with logical replication on. It ends with this process. */
public final class Postgres {
    /** The user, who needs no password. */
    public static final String USER = "silt";

    private Postgres() {}

    /** Starts one, and returns its port. It may refuse connections for a moment longer. */
    public static int start() throws IOException {
        LocalServer server = new LocalServer();
        server.start(
                "new-postgres",
                List.of(
                        server.folder.toString(),
                        "--port=" + server.port,
                        "--listen_addresses=" + LocalServer.HOST,
                        "--unix_socket_directories=",
                        "--wal_level=logical",
                        "--dynamic_shared_memory_type=mmap",
                        "--fsync=off"),
                Map.of());
        return server.port;
    }
}
