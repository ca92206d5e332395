package dev.silt.table.log;

import dev.silt.table.model.Json;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code _last_checkpoint}, a hint at the newest checkpoint.
 *
 * @param size the checkpoint's number of actions
 * @param files its number of live files, if the writer gave it
 * @param bytes the size of all its parts, if the writer gave it
 */
record LastCheckpoint(
        long version,
        long size,
        @Nullable Long files,
        @Nullable Long bytes) {
    /** Parses the file, or returns null if it is invalid. A power cut can leave it empty. */
    static @Nullable LastCheckpoint parse(byte[] json) {
        try {
            Fields hint = Fields.of(Json.read(json));
            return hint.number("version") < 0
                    ? null
                    : new LastCheckpoint(
                            hint.number("version"),
                            hint.number("size"),
                            hint.optionalNumber("numOfAddFiles"),
                            hint.optionalNumber("sizeInBytes"));
        } catch (IOException | IllegalArgumentException damaged) {
            return null;
        }
    }

    /** Null if the file is missing or cannot be read. */
    static @Nullable LastCheckpoint find(Storage storage) {
        try {
            return parse(storage.read(LogFolder.LAST_CHECKPOINT));
        } catch (IOException noHint) {
            return null;
        }
    }

    void write(Storage storage) throws IOException {
        String json =
                Json.write(Json.object("version", version, "size", size, "sizeInBytes", bytes, "numOfAddFiles", files));
        storage.overwrite(LogFolder.LAST_CHECKPOINT, (json + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
