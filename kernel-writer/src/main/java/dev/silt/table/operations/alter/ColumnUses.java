package dev.silt.table.operations.alter;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProperties;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the constraints, generated columns and properties that refer to a column which is being altered. */
final class ColumnUses {
    private static final List<String> COLUMN_LISTS =
            List.of("delta.dataSkippingStatsColumns", "silt.bloomFilterColumns");

    private ColumnUses() {}

    /** Refuses to change a column that a constraint or a generated column uses. */
    static void requireNoFormula(TableMetadata table, List<String> column, String action) {
        Map<String, String> formulas = new LinkedHashMap<>(Constraints.texts(table));
        for (StructField field : table.schema().fields()) {
            String formula = GeneratedColumns.formula(field);
            if (formula != null) {
                formulas.put("the generated column \"" + field.getName() + "\"", formula);
            }
        }
        formulas.forEach((user, text) -> {
            for (ColumnPath used : ExpressionTrees.columns(Sql.expression(text))) {
                if (startsWith(used.names(), column) || startsWith(column, used.names())) {
                    throw new InvalidCallException("Column \"" + String.join(".", column) + "\" cannot be " + action
                            + ", since " + user + " (" + text + ") uses it.");
                }
            }
        });
    }

    /** Renames a column in the properties that list columns, or removes it from them if {@code newName} is null. */
    static TableMetadata renamed(TableMetadata table, List<String> column, @Nullable String newName) {
        TableMetadata result = table;
        for (String key : COLUMN_LISTS) {
            List<ColumnPath> listed = Sql.columns(table.configuration().getOrDefault(key, ""));
            if (listed.stream().anyMatch(path -> startsWith(path.names(), column))) {
                String text = listed.stream()
                        .flatMap(path -> renamed(path, column, newName))
                        .map(SqlText::path)
                        .collect(Collectors.joining(","));
                result = result.withProperty(key, text.isEmpty() ? null : text);
            }
        }
        List<SortKey> order = Sql.sortKeys(table.configuration().getOrDefault(TableProperties.SORT_BY, "")).stream()
                .flatMap(key -> renamed(key.column(), column, newName)
                        .map(path -> new SortKey(path, key.descending(), key.nullsFirst())))
                .toList();
        return result.withProperty(TableProperties.SORT_BY, order.isEmpty() ? null : Sql.text(order));
    }

    private static Stream<ColumnPath> renamed(ColumnPath path, List<String> column, @Nullable String newName) {
        if (!startsWith(path.names(), column)) {
            return Stream.of(path);
        } else if (newName == null) {
            return Stream.empty();
        }
        List<String> names = new ArrayList<>(path.names());
        names.set(column.size() - 1, newName);
        return Stream.of(new ColumnPath(names));
    }

    private static boolean startsWith(List<String> path, List<String> start) {
        return start.size() <= path.size()
                && IntStream.range(0, start.size()).allMatch(i -> start.get(i).equalsIgnoreCase(path.get(i)));
    }
}
