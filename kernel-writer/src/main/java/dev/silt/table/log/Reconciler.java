package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.RemovedFile;
import java.util.HashSet;
import java.util.Set;

/** Picks the actions that are in force, from a log that is shown to it newest first. */
final class Reconciler {
    private final Set<Object> seen = new HashSet<>();

    /**
     * Whether no newer action concerns the same file, application, domain, metadata or protocol.
     *
     * @param reconciled the action comes from the oldest part of the log, which has no repeats and so need not be remembered
     */
    boolean isNewest(Action action, boolean reconciled) {
        Object subject = subject(action);
        return reconciled ? !seen.contains(subject) : seen.add(subject);
    }

    private static Object subject(Action action) {
        if (action instanceof DataFile file) {
            return file.key();
        } else if (action instanceof RemovedFile file) {
            return file.key();
        } else if (action instanceof AppTransaction transaction) {
            return "txn " + transaction.appId();
        } else if (action instanceof DomainMetadata domain) {
            return "domain " + domain.domain();
        }
        return action.getClass();
    }
}
