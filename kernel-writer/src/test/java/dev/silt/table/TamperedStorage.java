package dev.silt.table;

import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/** A local table whose storage calls of one name pass through a test's code. */
final class TamperedStorage {
    interface Call {
        Object proceed() throws IOException;
    }

    interface Tampering {
        Object around(Call call) throws IOException;
    }

    private TamperedStorage() {}

    static DeltaTable table(Path folder, String method, Tampering tampering) {
        return Internals.table(over(Storage.at(folder.toString()), method, tampering), SiltContext.defaults());
    }

    static Storage over(Storage local, String method, Tampering tampering) {
        return (Storage) Proxy.newProxyInstance(
                Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, (proxy, called, arguments) -> {
                    Call call = () -> {
                        try {
                            return called.invoke(local, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
                        } catch (IllegalAccessException e) {
                            throw new LinkageError(method, e);
                        }
                    };
                    return called.getName().equals(method) ? tampering.around(call) : call.proceed();
                });
    }

    /** A table whose first commit loses to what {@code winner} does. */
    static DeltaTable losingTo(Path folder, Runnable winner) {
        AtomicBoolean raced = new AtomicBoolean();
        return table(folder, "putIfAbsent", call -> {
            if (!raced.getAndSet(true)) {
                winner.run();
            }
            return call.proceed();
        });
    }
}
