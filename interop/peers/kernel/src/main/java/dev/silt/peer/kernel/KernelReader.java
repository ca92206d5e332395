package dev.silt.peer.kernel;

import dev.silt.peer.Server;
import java.io.IOException;

/** Answers {@code rows TABLE VERSION} and {@code files TABLE}. */
public final class KernelReader {
    private KernelReader() {}

    public static void main(String[] arguments) throws IOException {
        Tables tables = new Tables();
        Server.serve(request -> switch (request.get(0)) {
            case "ready" -> true;
            case "rows" -> tables.rows(tables.at(request.get(1), Long.parseLong(request.get(2))));
            case "files" -> tables.files(tables.latest(request.get(1)));
            default -> throw new IllegalArgumentException("Unknown request " + request);
        });
    }
}
