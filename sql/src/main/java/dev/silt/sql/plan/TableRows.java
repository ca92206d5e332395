package dev.silt.sql.plan;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.scan.ScanPlan;
import dev.silt.table.scan.ScanReporter;
import dev.silt.table.scan.TableScan;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The rows of one version of a table that meet a condition. */
public final class TableRows implements Step {
    private final TableState state;
    private final TableLog log;
    private final List<Expression> conditions;

    public TableRows(TableState state, TableLog log) {
        this(state, log, List.of());
    }

    private TableRows(TableState state, TableLog log, List<Expression> conditions) {
        this.state = state;
        this.log = log;
        this.conditions = conditions;
    }

    @Override
    public StructType schema() {
        return state.schema();
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        return new ScanReporter(log, scan(columns)).batches(state, resources);
    }

    @Override
    public Step where(Expression condition) {
        Evaluator.bindCondition(condition, schema());
        return new TableRows(
                state,
                log,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList());
    }

    @Override
    public String describe() {
        return "Scan " + log.storage().location() + ", version " + state.version()
                + (conditions.isEmpty() ? "" : ", where " + Expressions.and(conditions));
    }

    /** Returns the lines of EXPLAIN that say how many partitions, files and bytes the log's statistics prune. */
    List<String> skipping() {
        try (ScanPlan plan = scan(Set.of()).plan(state)) {
            return List.of(
                    share("partitions", plan.partitions(), plan.allPartitions()),
                    share("files", plan.files().size(), plan.allFiles()),
                    share("bytes", plan.files().bytes(), plan.allBytes()));
        }
    }

    /** Counts the rows, from the log's statistics where possible. */
    long count(Resources resources) {
        return new ScanReporter(log, scan(Set.of())).count(state, resources);
    }

    private TableScan scan(Set<String> columns) {
        List<ColumnPath> paths = schema().fieldNames().stream()
                .filter(columns::contains)
                .map(ColumnPath::of)
                .toList();
        return new TableScan(state.metadata(), log.storage(), paths, Expressions.and(conditions));
    }

    private static String share(String what, long read, long all) {
        return String.format(Locale.ROOT, "%s: %,d of %,d read, %,d skipped", what, read, all, all - read);
    }
}
