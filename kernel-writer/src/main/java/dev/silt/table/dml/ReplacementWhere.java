package dev.silt.table.dml;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes away the rows that meet a condition. Only files with such a row are touched, each on its own so that it keeps its
 * order, and what was done for a file is used again after a lost race.
 */
public final class ReplacementWhere implements Replacement {
    private final Expression condition;
    private final long targetFileSize;
    private final Storage storage;
    private final StagedFiles staged;
    private final Resources resources;
    private final Set<FileKey> withoutMatch = new HashSet<>();
    private final Map<FileKey, FileRewrite.Result> remainders = new HashMap<>();

    public ReplacementWhere(
            Expression condition, long targetFileSize, Storage storage, StagedFiles staged, Resources resources) {
        this.condition = condition;
        this.targetFileSize = targetFileSize;
        this.storage = storage;
        this.staged = staged;
        this.resources = resources;
    }

    @Override
    public Plan plan(TableState state, Commit commit) {
        TableMetadata metadata = state.metadata();
        TableScan matching = new TableScan(metadata, storage, List.of(), condition);
        List<DataFile> candidates = matching.plan(state.files()).files();
        commit.read(candidates)
                .conflictIfAdded(added -> !matching.plan(added).files().isEmpty());
        if (usesOnlyPartitions(metadata)) {
            return Plan.removing(candidates);
        }
        FileRewrite rewrite = new FileRewrite(
                WriteSpec.of(metadata).withOrder(List.of()).withTargetFileSize(targetFileSize),
                Expressions.not(condition.nullSafeEqualTo(true)),
                storage);
        List<DataFile> removed = new ArrayList<>();
        List<DataFile> rewritten = new ArrayList<>();
        long rowsCopied = 0;
        for (DataFile file : candidates) {
            FileRewrite.Result remainder = remainder(file, matching, rewrite);
            if (remainder != null) {
                removed.add(file);
                rewritten.addAll(remainder.files());
                rowsCopied += remainder.rows();
            }
        }
        return new Plan(removed, rewritten, rowsCopied);
    }

    private boolean usesOnlyPartitions(TableMetadata metadata) {
        StructType partitions = metadata.partitionSchema();
        return Evaluator.bind(condition, metadata.schema()).columns().stream()
                .allMatch(column -> partitions.indexOf(column.names().get(0)) >= 0);
    }

    /** What stays of a file, or null if all of it does. */
    private FileRewrite.@Nullable Result remainder(DataFile file, TableScan matching, FileRewrite rewrite) {
        FileKey key = file.key();
        if (!withoutMatch.contains(key) && !remainders.containsKey(key)) {
            if (hasMatch(file, matching)) {
                FileRewrite.Result result = rewrite.rewrite(List.of(file), resources);
                staged.add(result.files());
                remainders.put(key, result);
            } else {
                withoutMatch.add(key);
            }
        }
        return remainders.get(key);
    }

    private boolean hasMatch(DataFile file, TableScan matching) {
        try (BatchSource rows = matching.batches(List.of(file), resources)) {
            return rows.next() != null;
        }
    }
}
