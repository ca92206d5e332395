package dev.silt.table.operations.definition;

import dev.silt.columnar.expression.Expression;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A partition column as a caller names it, with {@code name = formula} for a generated one. */
record PartitionSpec(String name, @Nullable Expression formula) {
    /** Each text is a column's name as it is, or else SQL for one or more. */
    static List<PartitionSpec> parse(List<String> texts, StructType schema) {
        List<PartitionSpec> specs = new ArrayList<>();
        for (String text : texts) {
            if (SchemaRules.indexOf(schema, text) >= 0) {
                specs.add(new PartitionSpec(text, null));
            } else {
                Sql.formulas(text)
                        .forEach(item ->
                                specs.add(new PartitionSpec(item.column().toString(), item.value())));
            }
        }
        return specs;
    }

    /** Whether a table's partition column is this one. */
    boolean describes(StructField column) {
        if (!column.getName().equalsIgnoreCase(name)) {
            return false;
        }
        String stored = GeneratedColumns.formula(column);
        return formula == null
                || (stored != null && Sql.text(Sql.expression(stored)).equalsIgnoreCase(Sql.text(formula)));
    }
}
