package dev.silt.debezium;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Row-wise access to a batch of change events or of table rows: each row's key, position and placeholder columns. */
final class EventBatch {
    final Batch rows;
    private final Vector positions;
    private final List<Vector> keys;
    private final Map<String, BitSet> unavailable = new HashMap<>();
    private final BitSet incomplete = new BitSet();

    EventBatch(Batch rows, List<String> keyNames) {
        this.rows = rows;
        positions = rows.column(SourcePosition.COLUMN);
        keys = keyNames.stream().map(rows::column).toList();
        for (StructField column : rows.schema().fields()) {
            String name = column.getName();
            Expression placeholder = keyNames.contains(name) || name.equals(SourcePosition.COLUMN)
                    ? null
                    : Placeholders.in(Expressions.column(name), column.getDataType());
            if (placeholder != null) {
                for (int row :
                        Evaluator.bindCondition(placeholder, rows.schema()).matches(rows)) {
                    unavailable.computeIfAbsent(name, unused -> new BitSet()).set(row);
                    incomplete.set(row);
                }
            }
        }
    }

    /** Returns a row's {@link SourcePosition}, which is empty for a table row that no event has written. */
    String position(int row) {
        return (String) Objects.requireNonNullElse(positions.get(row), "");
    }

    /** The key's values, in a form that is equal for equal keys. */
    List<@Nullable Object> key(int row) {
        List<@Nullable Object> key = new ArrayList<>(keys.size());
        for (Vector column : keys) {
            Object value = column.get(row);
            key.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
        }
        return key;
    }

    boolean hasPlaceholder(int row) {
        return incomplete.get(row);
    }

    RowVersion version(int row, boolean deleted) {
        Set<String> columns = new HashSet<>();
        unavailable.forEach((column, lacking) -> {
            if (lacking.get(row)) {
                columns.add(column);
            }
        });
        return new RowVersion(position(row), deleted, rows.row(row), columns, true);
    }
}
