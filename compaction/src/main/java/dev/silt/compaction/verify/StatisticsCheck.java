package dev.silt.compaction.verify;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.compaction.health.Figures;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.LogStatistics;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares the live rows of one data file with what the log says of them. */
final class StatisticsCheck {
    /**
     * The types for which Silt writes exact bounds. Spark answers MIN and MAX from them, so a loose bound is a fault
     * too.
     */
    private static final Set<Kind> EXACT =
            Set.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.DATE, Kind.DECIMAL, Kind.WIDE_DECIMAL);

    private final DataFile file;
    private final List<ColumnValues> columns = new ArrayList<>();
    private long rows;

    /** {@code logged} gives the log's bounds of each of the columns, which are neither nested nor partitions. */
    StatisticsCheck(DataFile file, List<ColumnPath> paths, Function<ColumnPath, Bounds> logged) {
        this.file = file;
        for (ColumnPath path : paths) {
            Bounds bounds = logged.apply(path);
            if (bounds.min() != null || bounds.max() != null || bounds.nulls() != Bounds.UNKNOWN_COUNT) {
                columns.add(new ColumnValues(path, bounds));
            }
        }
    }

    void add(Batch batch) {
        rows += batch.size();
        columns.forEach(column -> column.add(column.path.in(batch)));
    }

    long rows() {
        return rows;
    }

    /** A sentence for each statistic that does not hold. */
    List<String> problems() {
        List<String> problems = new ArrayList<>();
        long logged = LostFiles.liveRows(file);
        if (logged != Bounds.UNKNOWN_COUNT && logged != rows) {
            problems.add("The file has " + Figures.count(rows, "live row") + ", but the log says " + logged + ".");
        }
        for (ColumnValues column : columns) {
            if (!column.hasLoggedNulls()) {
                problems.add("Column \"" + column.path + "\" has " + Figures.count(column.nulls, "null")
                        + ", but the log says " + column.logged.nulls() + ".");
            }
            column.checkBound("least", column.min, column.logged.min(), -1, problems);
            column.checkBound("greatest", column.max, column.logged.max(), 1, problems);
        }
        return problems;
    }

    /** The null count, minimum and maximum of one column's rows so far, beside the statistics in the log. */
    private final class ColumnValues {
        final ColumnPath path;
        final Bounds logged;
        long nulls;
        DataType type = StringType.STRING;

        @Nullable
        Object min;

        @Nullable
        Object max;

        ColumnValues(ColumnPath path, Bounds logged) {
            this.path = path;
            this.logged = logged;
        }

        void add(Vector values) {
            type = values.type();
            nulls += values.nullCount();
            boolean skipsNaN = logged.mayHideNaN() && values.kind().isFloating();
            int least = -1;
            int greatest = -1;
            for (int row = 0; row < values.size(); row++) {
                if (!values.isNull(row) && !(skipsNaN && Double.isNaN(((LongVector) values).getDouble(row)))) {
                    least = least < 0 || Order.compare(values, row, values, least) < 0 ? row : least;
                    greatest = greatest < 0 || Order.compare(values, row, values, greatest) > 0 ? row : greatest;
                }
            }
            if (least >= 0) {
                min = further(min, Objects.requireNonNull(values.get(least)), -1);
                max = further(max, Objects.requireNonNull(values.get(greatest)), 1);
            }
        }

        /**
         * Whether the log's null count is right. A file's count may predate its deletion vector, and then means only
         * that no row is null or that all are.
         */
        boolean hasLoggedNulls() {
            if (logged.nulls() == Bounds.UNKNOWN_COUNT || logged.nulls() == nulls) {
                return true;
            }
            return file.deletionVector() != null
                    && logged.nulls() > 0
                    && (logged.nulls() != logged.rows() || nulls == rows);
        }

        /** {@code outwards} is -1 for a minimum and 1 for a maximum. */
        void checkBound(
                String name, @Nullable Object seen, @Nullable Object bound, int outwards, List<String> problems) {
            if (seen == null || bound == null) {
                return;
            }
            int beyond = Integer.signum(Order.compareValues(type, seen, bound)) * outwards;
            boolean isExact =
                    LogStatistics.isBySilt(file) && file.deletionVector() == null && EXACT.contains(Kind.of(type));
            if (beyond > 0 || (beyond < 0 && isExact)) {
                problems.add("The " + name + " value of column \"" + path + "\" is " + ValueText.quote(type, seen)
                        + ", but the log says " + ValueText.quote(type, bound) + ".");
            }
        }

        private Object further(@Nullable Object known, Object next, int outwards) {
            return known == null || Integer.signum(Order.compareValues(type, next, known)) == outwards ? next : known;
        }
    }
}
