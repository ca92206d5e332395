package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FileInfo;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The version and commit that a checkpoint was made from, which Silt records in its footer. With them a reader detects
 * a checkpoint that was renamed, or that outlived a commit which was replaced.
 */
final class CheckpointStamp {
    static final String KEY = "silt.checkpoint";

    private CheckpointStamp() {}

    static String of(TableState state) {
        return Json.write(Json.object(
                "version",
                state.version(),
                "commitTag",
                state.commit().tag(),
                "txnId",
                state.info().text("txnId")));
    }

    /**
     * Checks a stamp. It takes a request only if the commit's file is not the one that the stamp describes.
     *
     * @param commit the commit of the version in the checkpoint's name, or null if it is missing
     * @throws IllegalArgumentException if the checkpoint belongs to other commits
     */
    static void check(String text, long version, @Nullable FileInfo commit, LogFolder folder) {
        Fields stamp;
        try {
            stamp = Fields.of(Json.read(text.getBytes(StandardCharsets.UTF_8)));
        } catch (IOException e) {
            throw new IllegalArgumentException("its footer is garbled", e);
        }
        if (stamp.number("version") != version) {
            throw new IllegalArgumentException("it holds the checkpoint of version " + stamp.number("version"));
        }
        if (commit != null
                && stamp.has("txnId")
                && !commit.tag().equals(stamp.text("commitTag"))
                && isOther(stamp.text("txnId"), commit, folder)) {
            throw new IllegalArgumentException("it was made for another commit than " + commit.name());
        }
    }

    private static boolean isOther(String transactionId, FileInfo commit, LogFolder folder) {
        try {
            CommitInfo info = folder.info(commit);
            return info != null && !transactionId.equals(info.text("txnId"));
        } catch (DamagedTableException commitIsDamaged) {
            // The checkpoint is then the better record of the version.
            return false;
        }
    }
}
