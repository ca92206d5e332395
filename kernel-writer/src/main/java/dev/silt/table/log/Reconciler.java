package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Delta's action reconciliation: given a log's actions newest first, it tells which of them are still in force. */
final class Reconciler {
    private final FileKeySet files = new FileKeySet();
    private final Set<Object> others = new HashSet<>();

    /**
     * Whether no newer action concerns the same file, application, domain, metadata or protocol.
     *
     * @param reconciled true if the action comes from a checkpoint or a cached list. Those have no duplicates and
     *     nothing older follows them, so the action need not be remembered.
     */
    boolean isNewest(Action action, boolean reconciled) {
        FileKey key = keyOf(action);
        if (key != null) {
            return reconciled ? !files.contains(key) : files.add(key);
        }
        Object subject = subject(action);
        return reconciled ? !others.contains(subject) : others.add(subject);
    }

    /** The key of an add or a remove, and null for any other action. */
    static @Nullable FileKey keyOf(Action action) {
        return action instanceof DataFile file ? file.key() : action instanceof RemovedFile file ? file.key() : null;
    }

    private static Object subject(Action action) {
        if (action instanceof AppTransaction transaction) {
            return "txn " + transaction.appId();
        } else if (action instanceof DomainMetadata domain) {
            return "domain " + domain.domain();
        }
        return action.getClass();
    }
}
