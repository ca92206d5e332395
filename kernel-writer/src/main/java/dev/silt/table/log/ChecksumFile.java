package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.SiltException;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FileInfo;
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

/**
 * The {@code .crc} file beside a commit, from which a version opens without a replay.
 *
 * @param commits the commit files as they were when it was written, if Silt wrote it
 * @param copied whether Silt wrote it for the same commit in another file, as when the table has been copied
 */
record ChecksumFile(Summary summary, CommitFingerprints commits, boolean copied) {
    /**
     * Silt's own field with the size and tag of the commit file, so that a listing shows whether the commit was
     * replaced.
     */
    private static final String COMMIT_FILE = "siltCommitFile";

    /** Silt's own field: see {@link CommitFingerprints}. */
    private static final String FINGERPRINTS = "siltCommitFingerprints";

    private static final String TRANSACTION_ID = "txnId";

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
        json.put(TRANSACTION_ID, state.info().text(TRANSACTION_ID));
        json.put(FINGERPRINTS, state.fingerprints().toJson());
        json.put(
                COMMIT_FILE,
                Json.object("size", state.commit().size(), "tag", state.commit().tag()));
        storage.overwrite(
                LogFolder.checksum(state.version()), (Json.write(json) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Reads the checksum of a commit's version. Returns null if it is missing or damaged, lacks the application ids or
     * the domain metadata, or was made for another commit of that version.
     *
     * @throws DamagedTableException if the commit is damaged
     */
    static @Nullable ChecksumFile read(FileInfo commit, LogFolder folder) {
        try {
            Fields json = Fields.of(Json.read(folder.storage().read(LogFolder.checksum(LogFolder.version(commit)))));
            if (!json.has("setTransactions") || !json.has("domainMetadata") || !wasMadeFor(commit, json, folder)) {
                return null;
            }
            boolean copied = json.has(COMMIT_FILE)
                    && !commit.tag().equals(json.object(COMMIT_FILE).text("tag"));
            return new ChecksumFile(summary(json), CommitFingerprints.fromJson(json.list(FINGERPRINTS)), copied);
        } catch (IOException | IllegalArgumentException unusable) {
            return null;
        }
    }

    /** What a checksum says of its version. Throws {@link IllegalArgumentException} if it lacks a required field. */
    static Summary summary(Fields json) {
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
    }

    /** The size that the commit's file had when the checksum was written, or null if it does not say. */
    static @Nullable Long commitSize(Fields json) {
        return json.has(COMMIT_FILE) ? json.object(COMMIT_FILE).number("size") : null;
    }

    private static boolean wasMadeFor(FileInfo commit, Fields json, LogFolder folder) {
        Fields file = json.has(COMMIT_FILE) ? json.object(COMMIT_FILE) : null;
        if (file != null && commit.tag().equals(file.text("tag"))) {
            return true;
        }
        // The checksum is another engine's, the table was copied, or the commit was changed or replaced.
        CommitInfo info = folder.info(commit);
        if (info == null) {
            return false;
        }
        if (!json.has(TRANSACTION_ID)) {
            // Earlier releases of Silt wrote no txnId, but always overwrote the checksum of a version that they
            // committed.
            return "Silt".equals(info.engineInfo());
        }
        if (!json.text(TRANSACTION_ID).equals(info.text(TRANSACTION_ID))) {
            return false;
        }
        if (file != null && commit.size() < file.number("size")) {
            throw contradiction(
                    folder.storage(),
                    commit.name() + " has " + commit.size() + " of the " + file.number("size")
                            + " bytes that were committed");
        }
        return file == null || commit.size() == file.number("size");
    }

    static SiltException contradiction(Storage storage, String problem) {
        return new DamagedTableException("The log of " + storage.location() + " is damaged: " + problem
                + ". Put the commit back from a backup. To accept the log as it is, and lose what it lacks, delete the"
                + " .crc files in " + LogFolder.PATH + ".");
    }

    private static <T> List<Object> each(Collection<T> actions, Function<T, Object> format) {
        List<Object> formatted = new ArrayList<>();
        for (T action : actions) {
            formatted.add(format.apply(action));
        }
        return formatted;
    }
}
