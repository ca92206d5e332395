package dev.silt.table.deletedkeys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.log.TableState;
import dev.silt.table.model.Json;
import dev.silt.table.storage.Entropy;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The files that hold a version's deleted keys, and the salt of their hashes. */
record Manifest(String salt, List<KeyFile> files) {
    private static final long FORMAT_VERSION = 1;

    static String path(long id) {
        return DeletedKeys.FOLDER + "/" + id + ".json";
    }

    /**
     * A snapshot's manifest with only the files that have a delete after {@code cutoff}. Null if it is absent or
     * expired.
     */
    static @Nullable Manifest after(long cutoff, TableState state, Storage storage) {
        long id = DeletedKeys.manifestId(state);
        Manifest stored =
                id == DeletedKeys.NONE || id / DeletedKeys.IDS_PER_MILLISECOND <= cutoff ? null : read(storage, id);
        return stored == null
                ? null
                : new Manifest(
                        stored.salt,
                        stored.files.stream()
                                .filter(file -> file.newest() > cutoff)
                                .toList());
    }

    /** Reads a manifest, or returns null if it is missing. */
    static @Nullable Manifest read(Storage storage, long id) {
        byte[] bytes;
        try {
            bytes = storage.read(path(id));
        } catch (NoSuchFileException e) {
            warnOfMissing(storage, path(id));
            return null;
        } catch (IOException e) {
            throw StorageException.of("read " + storage.location(path(id)), e);
        }
        try {
            Object json = Json.read(bytes);
            if (number(json, "version") != FORMAT_VERSION) {
                throw new UnsupportedFeatureException(storage.location(path(id)) + " lists deleted keys in version "
                        + number(json, "version") + " of their format, but this Silt knows only version "
                        + FORMAT_VERSION + ". Upgrade Silt.");
            }
            List<KeyFile> files = new ArrayList<>();
            for (Object file : field(json, "files", List.class)) {
                files.add(new KeyFile(
                        field(file, "name", String.class),
                        number(file, "size"),
                        number(file, "keys"),
                        (int) number(file, "buckets"),
                        number(file, "newest"),
                        field(file, "highestSequence", String.class)));
            }
            return new Manifest(field(json, "salt", String.class), files);
        } catch (IOException e) {
            throw damaged(storage, path(id), e);
        }
    }

    /** Writes this manifest under a new id, which it returns. */
    long write(Storage storage, long now) {
        // spotless:off
        byte[] json = Json.write(Json.object(
                "version", FORMAT_VERSION,
                "salt", salt,
                "files", files.stream().map(file -> Json.object(
                        "name", file.name(),
                        "size", file.size(),
                        "keys", file.keys(),
                        "buckets", file.buckets(),
                        "newest", file.newest(),
                        "highestSequence", file.highestSequence())).toList())).getBytes(UTF_8);
        // spotless:on
        while (true) {
            long id =
                    now * DeletedKeys.IDS_PER_MILLISECOND + Entropy.RANDOM.nextLong(1, DeletedKeys.IDS_PER_MILLISECOND);
            try {
                if (storage.putIfAbsent(path(id), json) != null) {
                    return id;
                }
            } catch (IOException e) {
                throw StorageException.of("write " + storage.location(path(id)), e);
            }
        }
    }

    /**
     * A missing file is only a warning, since vacuum rightly deletes it if the retention period is lowered temporarily.
     */
    static void warnOfMissing(Storage storage, String path) {
        LoggerFactory.getLogger(DeletedKeys.class)
                .warn(
                        "{} is missing, as after a vacuum under a shorter retention. The deletes that it recorded no"
                                + " longer keep late events out.",
                        storage.location(path));
    }

    static SiltException damaged(Storage storage, String path, IOException cause) {
        return new DamagedTableException(
                storage.location(path) + " is damaged, so Silt cannot tell which events are older than their key's"
                        + " delete. Copy it back from a backup, or delete it to go on without the deletes that it records.",
                cause);
    }

    private static long number(@Nullable Object object, String name) throws IOException {
        return field(object, name, Number.class).longValue();
    }

    private static <T> T field(@Nullable Object object, String name, Class<T> type) throws IOException {
        Object value = object instanceof Map<?, ?> fields ? fields.get(name) : null;
        if (value == null || !type.isInstance(value)) {
            throw new IOException("\"" + name + "\" is missing or of the wrong type");
        }
        return type.cast(value);
    }
}
