package dev.silt.table.operations.convert;

import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.write.FileStatistics;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the statistics of a folder's Parquet files, and commits the files as version 0. */
public final class ConvertOperation {
    private static final int MOST_FILES_AT_ONCE = 4;

    private ConvertOperation() {}

    /** Without {@code partitionColumns}, their types follow from the folders' names. */
    public static ConvertCounts run(
            TableDefinition definition,
            @Nullable StructType partitionColumns,
            Transaction transaction,
            Resources resources) {
        TableState existing = transaction.log().findLatest();
        return existing == null
                ? convert(definition, partitionColumns, transaction, resources)
                : new ConvertCounts(existing.version(), true, 0, 0, 0);
    }

    private static ConvertCounts convert(
            TableDefinition definition,
            @Nullable StructType partitionColumns,
            Transaction transaction,
            Resources resources) {
        TableLog log = transaction.log();
        ParquetFolder folder = new ParquetFolder(log.storage());
        HivePartitions partitions = new HivePartitions(folder.files(), partitionColumns, log.storage());
        TableMetadata plain = TableMetadata.create(
                folder.schema(partitions.columns(), resources),
                partitions.columns().fieldNames(),
                Map.of(),
                log.clock().millis());
        TableMetadata metadata = definition.amend(plain, plain);
        definition.validate(metadata, null, log.storage().location());

        WriteSpec spec = WriteSpec.of(metadata);
        FileStatistics statistics = new FileStatistics(metadata, spec.statisticsColumns());
        List<DataFile> files = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        long planned = folder.files().stream().mapToLong(FileInfo::size).sum();
        for (int done = 0; done < folder.files().size(); done += MOST_FILES_AT_ONCE) {
            List<FileInfo> wave =
                    folder.files().subList(done, Math.min(folder.files().size(), done + MOST_FILES_AT_ONCE));
            Resources share =
                    resources.withBudget(Math.max(1, resources.budget().total() / wave.size()));
            List<WrittenFile> measured =
                    resources.workers().map(wave.size(), i -> folder.measure(wave.get(i), spec.dataSchema(), share));
            for (int i = 0; i < wave.size(); i++) {
                FileInfo file = wave.get(i);
                files.add(DataFile.of(
                        file.path(),
                        partitions.values(file),
                        file.size(),
                        file.modificationTime(),
                        statistics.json(measured.get(i))));
                rows += measured.get(i).rows();
                bytes += file.size();
            }
            transaction.control().reportBytes("read files", bytes, planned);
        }
        Commit commit = Commit.create(metadata, "CONVERT")
                .add(files)
                .parameter("numFiles", Integer.toString(files.size()))
                .parameter("partitionedBy", Json.write(metadata.partitionColumns()))
                .parameter("collectStats", "true")
                .parameter("sourceFormat", "parquet")
                .metric("numConvertedFiles", files.size());
        CommitResult result = transaction.create(commit, existing -> null);
        return result.committed()
                ? new ConvertCounts(result.version(), false, files.size(), bytes, rows)
                : new ConvertCounts(result.version(), true, 0, 0, 0);
    }
}
