package dev.silt.sql.plan;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** UNION ALL of several plans that have the same schema. */
public record Union(List<Step> inputs) implements Step {
    @Override
    public StructType schema() {
        return inputs.get(0).schema();
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        StructType schema = Steps.only(schema(), columns);
        Iterator<Step> waiting = inputs.iterator();
        return new BatchSource() {
            private BatchSource current = BatchSource.of(schema, List.of());

            @Override
            public StructType schema() {
                return schema;
            }

            @Override
            public @Nullable Batch next() {
                Batch batch = current.next();
                while (batch == null && waiting.hasNext()) {
                    current.close();
                    current = waiting.next().open(columns, resources);
                    batch = current.next();
                }
                return batch == null ? null : batch.select(schema);
            }

            @Override
            public void close() {
                current.close();
            }
        };
    }

    @Override
    public Step where(Expression condition) {
        return new Union(inputs.stream().map(input -> input.where(condition)).toList());
    }

    @Override
    public String describe() {
        return "Union";
    }
}
