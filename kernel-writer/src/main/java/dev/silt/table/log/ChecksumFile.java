package dev.silt.table.log;

import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.Json;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code .crc} file beside a commit, from which a version opens without a replay. */
final class ChecksumFile {
    private ChecksumFile() {}

    static void write(TableState state, Storage storage) throws IOException {
        Summary summary = state.summary();
        Map<String, @Nullable Object> json = Json.object("tableSizeBytes", state.sizeInBytes());
        json.putAll(Json.object("numFiles", state.fileCount(), "numMetadata", 1, "numProtocol", 1));
        if (Features.hasInCommitTimestamps(state.protocol(), state.metadata())) {
            json.put("inCommitTimestampOpt", state.recordedTime());
        }
        // Spark compares the list with its own, and which ids have expired depends on when it looks.
        if (state.metadata().properties().transactionRetention() == null) {
            json.put("setTransactions", each(summary.transactions().values(), ActionFormatter::transaction));
        }
        json.put("domainMetadata", each(summary.domains().values(), ActionFormatter::domain));
        json.put("metadata", ActionFormatter.metadata(summary.metadata()));
        json.put("protocol", ActionFormatter.protocol(summary.protocol()));
        storage.overwrite(
                LogFolder.checksum(state.version()), (Json.write(json) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** The summary of a version, or null if its file is missing, damaged or does not say everything. */
    static @Nullable Summary read(long version, Storage storage) {
        try {
            Fields json = Fields.of(Json.read(storage.read(LogFolder.checksum(version))));
            if (!json.has("setTransactions") || !json.has("domainMetadata")) {
                return null;
            }
            Map<String, AppTransaction> transactions = new LinkedHashMap<>();
            for (Object item : json.list("setTransactions")) {
                AppTransaction transaction = ActionParser.transaction(Fields.of(item));
                transactions.put(transaction.appId(), transaction);
            }
            Map<String, DomainMetadata> domains = new LinkedHashMap<>();
            for (Object item : json.list("domainMetadata")) {
                DomainMetadata domain = ActionParser.domain(Fields.of(item));
                domains.put(domain.domain(), domain);
            }
            return new Summary(
                    ActionParser.protocol(json.object("protocol")),
                    ActionParser.metadata(json.object("metadata")),
                    Collections.unmodifiableMap(transactions),
                    Collections.unmodifiableMap(domains),
                    new Summary.Totals(json.number("numFiles"), json.number("tableSizeBytes")));
        } catch (IOException | IllegalArgumentException unusable) {
            return null;
        }
    }

    private static <T> List<Object> each(Collection<T> actions, Function<T, Object> format) {
        List<Object> formatted = new ArrayList<>();
        for (T action : actions) {
            formatted.add(format.apply(action));
        }
        return formatted;
    }
}
