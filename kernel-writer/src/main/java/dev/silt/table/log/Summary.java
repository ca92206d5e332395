package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a commit needs to know about a version: everything but the list of files.
 *
 * @param totals null if they must be counted afresh
 */
record Summary(
        TableProtocol protocol,
        TableMetadata metadata,
        Map<String, AppTransaction> transactions,
        Map<String, DomainMetadata> domains,
        @Nullable Totals totals) {

    // These operations add only new files and remove only live ones, so the totals can be carried forward by counting.
    private static final Set<String> COUNTABLE_OPERATIONS = Set.of(
            "WRITE",
            "STREAMING UPDATE",
            "MERGE",
            "UPDATE",
            "DELETE",
            "OPTIMIZE",
            "CREATE TABLE",
            "CREATE TABLE AS SELECT");

    /** The number and the bytes of the live files. */
    record Totals(long files, long bytes) {
        /**
         * The totals before the commit whose actions a builder has applied, or null if one of its removes has no size.
         */
        @Nullable
        Totals before(Builder change) {
            return change.countable ? new Totals(files - change.files, bytes - change.bytes) : null;
        }

        // The generated equals and hashCode take about 10 ms to link, which every first read of a table would pay.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Totals that && files == that.files && bytes == that.bytes;
        }

        @Override
        public int hashCode() {
            return 31 * Long.hashCode(files) + Long.hashCode(bytes);
        }

        @Override
        public String toString() {
            return files + (files == 1 ? " file of " : " files of ") + bytes + " bytes";
        }
    }

    /** Sums up actions that are all in force. */
    static Summary of(Supplier<@Nullable Action> actions, String location) {
        Builder builder = new Builder();
        for (Action action; (action = actions.get()) != null; ) {
            if (!(action instanceof RemovedFile)) {
                builder.apply(action);
            }
        }
        return builder.build(location);
    }

    /** Starts the next version. Apply its commit's actions, and pass the builder to {@link #after}. */
    Builder next() {
        Builder builder = new Builder();
        builder.protocol = protocol;
        builder.metadata = metadata;
        builder.transactions.putAll(transactions);
        builder.domains.putAll(domains);
        return builder;
    }

    Summary withTotals(@Nullable Totals known) {
        return new Summary(protocol, metadata, transactions, domains, known);
    }

    /** The next version, with totals if counting its commit's actions gives them. */
    Summary after(Builder builder, String location) {
        // Turning on row tracking adds live files again.
        boolean mayAddAgain = builder.setsMetadata && builder.addsWithoutDataChange;
        String operation = builder.info == null ? null : builder.info.operation();
        if (totals == null
                || mayAddAgain
                || (builder.touchesFiles && !COUNTABLE_OPERATIONS.contains(String.valueOf(operation)))) {
            builder.countable = false;
        } else {
            builder.files += totals.files();
            builder.bytes += totals.bytes();
        }
        return builder.build(location);
    }

    /** Applies actions in the order of the log, and counts files as the writer of a checksum does. */
    static final class Builder {
        final Map<String, AppTransaction> transactions = new LinkedHashMap<>();
        final Map<String, DomainMetadata> domains = new LinkedHashMap<>();

        @Nullable
        TableProtocol protocol;

        @Nullable
        TableMetadata metadata;

        long files;
        long bytes;
        boolean touchesFiles;
        boolean setsMetadata;
        boolean addsWithoutDataChange;

        @Nullable
        CommitInfo info;

        boolean countable = true;

        void apply(Action action) {
            if (action instanceof DataFile file) {
                count(1, file.size());
                addsWithoutDataChange |= !file.dataChange();
            } else if (action instanceof RemovedFile file) {
                count(-1, file.size());
            } else if (action instanceof TableProtocol newProtocol) {
                protocol = newProtocol;
            } else if (action instanceof TableMetadata newMetadata) {
                metadata = newMetadata;
                setsMetadata = true;
            } else if (action instanceof CommitInfo first && info == null) {
                info = first;
            } else if (action instanceof AppTransaction transaction) {
                transactions.put(transaction.appId(), transaction);
            } else if (action instanceof DomainMetadata domain) {
                domains.compute(domain.domain(), (name, old) -> domain.removed() ? null : domain);
            }
        }

        Summary build(String location) {
            if (protocol == null || metadata == null) {
                throw new DamagedTableException("The log of " + location + " is damaged: it has no "
                        + (protocol == null ? "protocol" : "metaData") + " action, which " + LogFolder.commit(0)
                        + " must have. Put that back from a backup.");
            }
            return new Summary(
                    protocol,
                    metadata,
                    Collections.unmodifiableMap(transactions),
                    Collections.unmodifiableMap(domains),
                    countable ? new Totals(files, bytes) : null);
        }

        private void count(int sign, @Nullable Long size) {
            touchesFiles = true;
            files += sign;
            if (size == null) {
                countable = false;
            } else {
                bytes += sign * size;
            }
        }
    }
}
