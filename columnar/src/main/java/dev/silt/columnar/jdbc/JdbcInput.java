package dev.silt.columnar.jdbc;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InputContext;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.rows.Entries;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.rows.MapInput;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An input of the rows of a JDBC result. They are fetched as the write proceeds, on the thread that runs it.
 *
 * <pre>{@code
 * try (ResultSet orders = statement.executeQuery("SELECT * FROM orders")) {
 *     table.append(JdbcInput.of(orders));
 * }
 * }</pre>
 *
 * <p>A failure of the driver fails the write with a {@link StorageException} whose cause is the {@link SQLException}.
 */
public final class JdbcInput implements Input {
    private final ResultSet result;
    private final AtomicBoolean used = new AtomicBoolean();

    private JdbcInput(ResultSet result) {
        this.result = result;
    }

    /**
     * Wraps the rows after the result's cursor, with a column for each label. The caller closes the result.
     *
     * <p>A write of it throws {@link InvalidCallException} if it was written before, {@link BadInputException} if two
     * columns have the same label, and {@link dev.silt.columnar.UnsupportedFeatureException} for a column of type
     * STRUCT.
     */
    public static JdbcInput of(ResultSet result) {
        return new JdbcInput(result);
    }

    @Override
    public BatchSource open(@Nullable StructType target, InputContext context) {
        if (used.getAndSet(true)) {
            throw new InvalidCallException("An earlier write has read this result set. Run the query again.");
        }
        List<JdbcColumn> columns = columns();
        List<StructField> declared = columns.stream().map(JdbcColumn::field).toList();
        List<StructField> fields =
                new ArrayList<>(InputSchemas.align(new StructType(declared), target == null ? new StructType() : target)
                        .fields());
        for (int i = 0; i < fields.size(); i++) {
            // Only numbers are read in the table's type. Others, such as a timestamp without a zone, are converted
            // later, when the batch is fitted to the table.
            if (columns.get(i).type() != null && !(isNumeric(declared.get(i)) && isNumeric(fields.get(i)))) {
                fields.set(i, fields.get(i).withDataType(declared.get(i).getDataType()));
            }
        }
        StructType schema = new StructType(fields);
        Iterator<Entries> rows = new Rows(columns, schema.fieldNames());
        if (fields.stream().noneMatch(InputSchemas::isUntyped) || !rows.hasNext()) {
            return MapInput.of(schema, rows).open(target, context);
        }
        fields.removeIf(InputSchemas::isUntyped);
        return MapInput.sampling(rows, List.of()).open(new StructType(fields), context);
    }

    private static boolean isNumeric(StructField field) {
        return Cast.isNumeric(Kind.of(field.getDataType()));
    }

    private List<JdbcColumn> columns() {
        try {
            ResultSetMetaData metadata = result.getMetaData();
            List<JdbcColumn> columns = new ArrayList<>();
            Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            for (int index = 1; index <= metadata.getColumnCount(); index++) {
                if (!labels.add(metadata.getColumnLabel(index))) {
                    throw new BadInputException("The result has two columns named \"" + metadata.getColumnLabel(index)
                            + "\". Rename one with AS.");
                }
                columns.add(JdbcColumn.of(metadata, index));
            }
            return columns;
        } catch (SQLException e) {
            throw failed("the columns", e);
        }
    }

    private static StorageException failed(String what, SQLException cause) {
        return new StorageException(
                "Could not read " + what + " of the result set: " + cause.getMessage(),
                cause,
                cause instanceof SQLTransientException || cause instanceof SQLRecoverableException);
    }

    private final class Rows implements Iterator<Entries> {
        private final List<JdbcColumn> columns;
        private final List<String> names;
        private long fetched;
        private boolean onRow;
        private boolean ended;

        Rows(List<JdbcColumn> columns, List<String> names) {
            this.columns = columns;
            this.names = List.copyOf(names);
        }

        @Override
        public boolean hasNext() {
            if (!onRow && !ended) {
                fetched++;
                try {
                    onRow = result.next();
                } catch (SQLException e) {
                    throw failed("row " + fetched, e);
                }
                ended = !onRow;
            }
            return onRow;
        }

        @Override
        public Entries next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            onRow = false;
            @Nullable Object[] pairs = new Object[2 * columns.size()];
            for (int i = 0; i < columns.size(); i++) {
                pairs[2 * i] = names.get(i);
                try {
                    pairs[2 * i + 1] = columns.get(i).getter().get(result, i + 1);
                } catch (SQLException e) {
                    throw failed("row " + fetched + ", column \"" + names.get(i) + "\",", e);
                }
            }
            return new Entries(pairs);
        }
    }
}
