package dev.silt.table.ingest;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Types;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.FittedSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Fits batches to one version of a table's metadata, for many threads. Setting a fit up costs far more than a row. */
final class Fitting {
    private static final int MOST_SCHEMAS = 64;

    private final TableMetadata metadata;
    private final Sink sink;
    private final Map<Types.Key, FittedSource> bySchema = new ConcurrentHashMap<>();

    Fitting(TableMetadata metadata, Sink sink) {
        this.metadata = metadata;
        this.sink = sink;
    }

    TableMetadata metadata() {
        return metadata;
    }

    /** The batch must have an origin. */
    Batch fit(Batch batch) {
        FittedSource fitter = bySchema.get(new Types.Key(batch.schema()));
        if (fitter == null) {
            if (bySchema.size() >= MOST_SCHEMAS) {
                bySchema.clear();
            }
            fitter = new FittedSource(BatchSource.of(batch.schema(), List.of()), metadata);
            bySchema.put(new Types.Key(batch.schema()), fitter);
        }
        Batch fitted = fitter.fit(batch);
        sink.checkRows(fitted);
        return fitted;
    }
}
