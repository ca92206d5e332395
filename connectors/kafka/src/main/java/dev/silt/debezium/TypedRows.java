package dev.silt.debezium;

import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Names;
import dev.silt.columnar.rows.RowField;
import dev.silt.columnar.rows.RowType;
import dev.silt.columnar.vector.Types;
import dev.silt.debezium.Conversions.Conversion;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts the structs of one Connect schema into rows for one table. The caller's added columns follow the struct's
 * fields.
 */
final class TypedRows extends RowType {
    private final StructType columns;
    private final List<ConnectType.Field> given;
    private final List<String> givenNames;
    private final List<UnaryOperator<@Nullable Object>> conversions = new ArrayList<>();

    /** A row that refers to its schema, so that a column's type is known even if its value is null. */
    static final class Row {
        final TypedRows type;
        private final @Nullable Object[] values;

        private Row(TypedRows type, @Nullable Object[] values) {
            this.type = type;
            this.values = values;
        }
    }

    private static final class Column extends RowField {
        private final int index;

        Column(String name, int index) {
            super(name, UNBOUNDED);
            this.index = index;
        }

        @Override
        protected @Nullable Object get(Object row) {
            return ((Row) row).values[index];
        }
    }

    TypedRows(ConnectType struct, StructType table, List<StructField> added) {
        super(fields(struct, added));
        given = List.copyOf(struct.fields.values());
        givenNames = List.copyOf(struct.fields.keySet());
        List<StructField> all = new ArrayList<>();
        for (ConnectType.Field field : given) {
            Conversion conversion = Conversions.of(field.type());
            int index = Names.find(field.name(), table.fieldNames());
            DataType type =
                    index == Names.NONE ? conversion.type() : table.at(index).getDataType();
            boolean same = Types.equal(type, conversion.type());
            conversions.add(
                    same
                            ? conversion::apply
                            : value -> ColumnConversions.typed(conversion.apply(value), field.type(), type));
            all.add(new StructField(field.name(), conversion.type(), true));
        }
        all.addAll(added);
        columns = new StructType(all);
    }

    /** The row of a struct, with the values of the added columns. */
    Row row(Object struct, @Nullable Object[] added) {
        Row row = emptyRow(added);
        for (int i = 0; i < given.size(); i++) {
            set(row, i, given.get(i).reader().apply(struct));
        }
        return row;
    }

    /** Returns a row with only the named fields and the added columns set. The values are given unconverted. */
    Row row(List<String> names, List<@Nullable Object> values, @Nullable Object[] added) {
        Row row = emptyRow(added);
        for (int i = 0; i < names.size(); i++) {
            set(row, givenNames.indexOf(names.get(i)), values.get(i));
        }
        return row;
    }

    @Override
    protected boolean describes(Object row) {
        return row instanceof Row typed && typed.type == this;
    }

    @Override
    protected StructType columns() {
        return columns;
    }

    @Override
    protected boolean isMutable(Object row) {
        return false;
    }

    private Row emptyRow(@Nullable Object[] added) {
        @Nullable Object[] values = new Object[columns.length()];
        System.arraycopy(added, 0, values, given.size(), added.length);
        return new Row(this, values);
    }

    private void set(Row row, int index, @Nullable Object value) {
        try {
            row.values[index] = conversions.get(index).apply(value);
        } catch (BadValueException e) {
            throw e.inField(givenNames.get(index));
        }
    }

    private static List<Column> fields(ConnectType struct, List<StructField> added) {
        List<String> names = new ArrayList<>(struct.fields.keySet());
        added.forEach(column -> names.add(column.getName()));
        return IntStream.range(0, names.size())
                .mapToObj(index -> new Column(names.get(index), index))
                .toList();
    }
}
