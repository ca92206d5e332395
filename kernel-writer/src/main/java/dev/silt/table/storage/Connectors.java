package dev.silt.table.storage;

import dev.silt.columnar.Internal;
import java.util.ServiceLoader;

/** Finds the connectors on the class path that provide a store or a catalog. */
@Internal
public final class Connectors {
    private Connectors() {}

    /**
     * The providers that the thread's class loader sees if it sees any, and otherwise those of Silt's own. In a Spring
     * Boot jar, the threads of the common pool see none of the application's classes.
     */
    public static <T> Iterable<T> providing(Class<T> service) {
        ClassLoader ofThread = Thread.currentThread().getContextClassLoader();
        boolean seesAny = ofThread != null && ofThread.getResource("META-INF/services/" + service.getName()) != null;
        return ServiceLoader.load(service, seesAny ? ofThread : Connectors.class.getClassLoader());
    }
}
