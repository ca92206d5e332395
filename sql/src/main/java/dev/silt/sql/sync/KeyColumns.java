package dev.silt.sql.sync;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The key columns that identify a target row. Null keys compare equal to each other. */
final class KeyColumns {
    private static final String REMEDY =
            "A sync needs keys that tell all rows apart. Mend the source, or name other keys with on().";

    private static final SortKey ASCENDING = SortKey.ascending(ColumnPath.of());

    private final StructType schema;

    /** Throws unless {@code columns} has each name, with a type that is neither nested nor a variant. */
    KeyColumns(List<String> names, StructType columns) {
        List<StructField> fields = new ArrayList<>();
        for (String name : names) {
            int index = SchemaRules.indexOf(columns, name);
            if (index < 0) {
                throw new InvalidCallException("The key \"" + name
                        + "\" is not one of the columns that the sync gives its target, " + columns.fieldNames() + ".");
            }
            StructField key = columns.at(index);
            if (key.getDataType() instanceof VariantType) {
                throw new InvalidCallException("The key \"" + name + "\" is a variant, and those cannot be compared."
                        + " Select a part as a column, as in v:id::BIGINT AS id, and make that the key.");
            }
            if (Kind.of(key.getDataType()).isNested()) {
                throw new InvalidCallException(
                        "The key \"" + name + "\" is nested. Select its fields as columns, and make those the keys.");
            }
            if (!fields.contains(key)) {
                fields.add(key);
            }
        }
        schema = new StructType(fields);
    }

    StructType schema() {
        return schema;
    }

    /** Returns the sort order by the keys, taken as fields of the struct at {@code parent}. */
    List<SortKey> order(ColumnPath parent) {
        return schema.fieldNames().stream()
                .map(name -> SortKey.ascending(parent.child(name)))
                .toList();
    }

    /** The key columns of some rows, in order. */
    List<Vector> of(StructVector rows) {
        return new Batch(rows, null).select(schema).columns();
    }

    /** Compares the keys of two rows, in the {@link #order}. */
    static int compare(List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
        int order = 0;
        for (int i = 0; i < left.size() && order == 0; i++) {
            order = ASCENDING.compare(left.get(i), leftRow, right.get(i), rightRow);
        }
        return order;
    }

    /** The condition on which a merge matches rows. */
    Expression match() {
        return Expressions.and(schema.fieldNames().stream()
                .map(name -> Expressions.column("t", name).nullSafeEqualTo(Expressions.column("s", name)))
                .toList());
    }

    /** The error for a key that two rows have. */
    BadInputException repeated(List<Vector> keys, int row) {
        return new BadInputException(IntStream.range(0, keys.size())
                .mapToObj(i -> schema.at(i).getName() + " = "
                        + ValueText.quote(keys.get(i).type(), keys.get(i).get(row)))
                .collect(Collectors.joining(", ", "More than one row has ", ". " + REMEDY)));
    }

    /**
     * Returns a merge condition that raises the message of {@link #repeated} for any source row that it is evaluated
     * on.
     */
    Expression refuseRepeated() {
        List<Object> words = new ArrayList<>();
        for (String name : schema.fieldNames()) {
            words.add((words.isEmpty() ? "More than one row has " : ", ") + name + " = ");
            Expression value = Expressions.column("s", name);
            words.add(Expressions.call(
                    "coalesce",
                    schema.get(name).getDataType() instanceof BinaryType
                            ? Expressions.call("hex", value)
                            : value.cast(StringType.STRING),
                    "null"));
        }
        words.add(". " + REMEDY.substring(0, REMEDY.length() - 1));
        return Expressions.call(Evaluator.REFUSE, Expressions.call("concat", words.toArray()));
    }
}
