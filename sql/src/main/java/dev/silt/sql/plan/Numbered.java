package dev.silt.sql.plan;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.operator.MappedRows;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** Adds a column with each row's position in the input, by which {@code first} and {@code last} choose their row. */
record Numbered(Step input) implements Step {
    static final String COLUMN = "#row";

    @Override
    public StructType schema() {
        return input.schema().add(COLUMN, LongType.LONG);
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        BatchSource rows = input.open(columns, resources);
        StructType schema = rows.schema().add(COLUMN, LongType.LONG);
        AtomicLong seen = new AtomicLong();
        UnaryOperator<Batch> number = batch -> {
            long first = seen.getAndAdd(batch.size());
            List<Vector> vectors = new ArrayList<>(batch.columns());
            vectors.add(LongVector.of(
                    LongType.LONG, LongStream.range(first, first + batch.size()).toArray()));
            return new Batch(schema, batch.size(), vectors).withOrigin(batch.origin());
        };
        return new MappedRows(rows, schema, number, false, resources);
    }

    @Override
    public String describe() {
        return "Number the rows";
    }

    @Override
    public List<Step> inputs() {
        return List.of(input);
    }
}
