package dev.silt.compaction.clone;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.deletes.DeletionVectorWriter;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.operations.definition.NewTableFolder;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.storage.FilePaths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * Maps the source's files to their paths in the target.
 *
 * <p>A later run assumes that a file which exists in the target is already copied, so a path must always refer to the
 * same bytes. A file therefore keeps its path only if it is inside the table and has one of Silt's unique names. Any
 * other file, such as a converted {@code part-0.parquet} or a shallow clone's file, gets a name that is derived from
 * the source's id and its path.
 */
final class ClonedFiles {
    private final List<DataFile> dataFiles = new ArrayList<>();
    private final Map<String, FileCopier.Copy> copies = new LinkedHashMap<>();

    /** Creates an empty set, for a clone of the definition only. */
    ClonedFiles() {}

    ClonedFiles(TableState source, TableLog log) {
        List<String> partitionKeys = new ColumnMapping(source.metadata()).partitionKeys();
        for (DataFile file : source.filesWhere(null, any -> true)) {
            String from = file.storagePath();
            String to = isInside(from) && NewTableFolder.isSiltsFile(from)
                    ? from
                    : PartitionValues.folder(partitionKeys, file.partitionValues()) + "silt-" + id(source, from)
                            + ".parquet";
            copies.put(to, new FileCopier.Copy(from, to, file.size()));
            DataFile copy = DataFile.of(
                            to, file.partitionValues(), file.size(), file.modificationTime(), file.statistics())
                    .withTags(file.tags())
                    .withClusteringProvider(file.clusteringProvider());
            DeletionVector vector = file.deletionVector();
            dataFiles.add(vector == null ? copy : copy.withDeletionVector(copied(vector, source), file.statistics()));
        }
        for (String path : DeletedKeys.files(source, log)) {
            copies.put(path, new FileCopier.Copy(path, path, FileCopier.UNKNOWN_SIZE));
        }
    }

    /** The {@code add} actions for the target. They have no row ids, since the target assigns its own. */
    List<DataFile> dataFiles() {
        return dataFiles;
    }

    /** Every file that the target needs. */
    Collection<FileCopier.Copy> copies() {
        return copies.values();
    }

    private DeletionVector copied(DeletionVector vector, TableState source) {
        String from = DeletedRows.storagePath(vector);
        if (from == null) {
            return vector;
        }
        DeletionVector copy = vector.storageType().equals("u") && isInside(from)
                ? vector
                : new DeletionVector(
                        "u",
                        DeletionVectorWriter.name(id(source, from)),
                        vector.offset(),
                        vector.sizeInBytes(),
                        vector.cardinality());
        String to = Objects.requireNonNull(DeletedRows.storagePath(copy));
        copies.put(to, new FileCopier.Copy(from, to, FileCopier.UNKNOWN_SIZE));
        return copy;
    }

    private static boolean isInside(String path) {
        return !FilePaths.isAbsolute(path) && !("/" + path).contains("/../");
    }

    private static UUID id(TableState source, String path) {
        return UUID.nameUUIDFromBytes((source.metadata().id() + "/" + path).getBytes(UTF_8));
    }
}
