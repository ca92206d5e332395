package dev.silt.compaction.health;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A column or struct field of an ordered scalar type, for which file statistics can have a minimum and maximum. */
record OrderedColumn(ColumnPath path, DataType type) {

    static List<OrderedColumn> of(StructType schema) {
        List<OrderedColumn> leaves = new ArrayList<>();
        collect(schema, ColumnPath.of(), leaves);
        return leaves;
    }

    /** Finds a column by its plain or SQL-quoted name, ignoring case. */
    static OrderedColumn find(List<OrderedColumn> leaves, String wanted) {
        return leaves.stream()
                .filter(leaf -> leaf.name().equalsIgnoreCase(wanted)
                        || leaf.path().toString().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() ->
                        new InvalidCallException("The table has no column \"" + wanted + "\" with a range. It has "
                                + leaves.stream().map(OrderedColumn::name).collect(Collectors.joining(", ")) + "."));
    }

    /** The name as SQL. */
    String name() {
        return path.names().stream().map(TypeNames::identifier).collect(Collectors.joining("."));
    }

    private static void collect(StructType struct, ColumnPath parent, List<OrderedColumn> leaves) {
        for (StructField field : struct.fields()) {
            ColumnPath path = parent.child(field.getName());
            if (field.getDataType() instanceof StructType inner) {
                collect(inner, path, leaves);
            } else if (Kind.of(field.getDataType()).isOrderedScalar()) {
                leaves.add(new OrderedColumn(path, field.getDataType()));
            }
        }
    }
}
