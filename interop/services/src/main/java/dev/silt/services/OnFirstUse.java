package dev.silt.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A server that is started once, when it is first asked for. */
final class OnFirstUse {
    interface Start {
        Endpoint run() throws IOException;
    }

    private final Start start;
    private @Nullable Endpoint endpoint;

    OnFirstUse(Start start) {
        this.start = start;
    }

    synchronized Endpoint endpoint() {
        if (endpoint == null) {
            try {
                endpoint = start.run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return endpoint;
    }
}
