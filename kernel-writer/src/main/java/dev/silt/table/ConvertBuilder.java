package dev.silt.table;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Committer;
import dev.silt.table.dml.StagedFiles;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.sql.Sql;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.write.FileStatistics;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes a folder of Parquet files a Delta table in place, by adding a log. No file is moved or changed, and nothing else
 * may write to the folder meanwhile. Folders such as {@code dt=2026-01-31} become partition columns.
 */
public final class ConvertBuilder {
    private static final int MOST_FILES_AT_ONCE = 4;

    private final String location;
    private final TableDefinition definition = new TableDefinition();
    private SiltContext context = SiltContext.defaults();
    private @Nullable StructType partitionColumns;

    ConvertBuilder(String location) {
        this.location = location;
    }

    /** The partition columns with their types, as in {@code dt DATE, site STRING}. By default the types follow from the folders' names. */
    public ConvertBuilder partitionedBy(String ddl) {
        return partitionedBy(Sql.schema(ddl));
    }

    /** As {@link #partitionedBy(String)}. */
    public ConvertBuilder partitionedBy(StructType columns) {
        partitionColumns = columns;
        return this;
    }

    /** Sets a property of the new table. */
    public ConvertBuilder property(String key, String value) {
        definition.property(key, value);
        return this;
    }

    /** The storage options, threads and memory to use, in place of the defaults. */
    public ConvertBuilder context(SiltContext newContext) {
        context = newContext;
        return this;
    }

    /** Reads every file for its statistics, and commits. A folder that is a Delta table already stays as it is. */
    public ConvertResult run() {
        try (Resources resources = context.resources(() -> false)) {
            TableLog log = context.log(context.storage(location));
            TableState existing = log.findLatest();
            return existing == null ? convert(log, resources) : new ConvertResult(existing.version(), true, 0, 0, 0);
        } catch (SiltException e) {
            throw StagedFiles.explain(e);
        }
    }

    private ConvertResult convert(TableLog log, Resources resources) {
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
            }
        }
        Commit commit = Commit.create(metadata, "CONVERT")
                .add(files)
                .parameter("numFiles", Integer.toString(files.size()))
                .parameter("partitionedBy", Json.write(metadata.partitionColumns()))
                .parameter("collectStats", "true")
                .parameter("sourceFormat", "parquet")
                .metric("numConvertedFiles", files.size());
        long bytes = DataFile.totalSize(files);
        return new ConvertResult(Committer.commit(log, commit).version(), false, files.size(), bytes, rows);
    }
}
