package dev.silt.table.ingest;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Commit;
import dev.silt.table.dml.StagedFiles;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import java.util.List;
import java.util.function.Consumer;

/** Adds the rows to the table. */
record AppendSink(TableLog log) implements Sink {
    @Override
    public long store(TableState base, List<Batch> rows, Consumer<Commit> amend) {
        try (StagedFiles staged = new StagedFiles(log);
                Resources resources = log.resources().get()) {
            List<DataFile> files = staged.add(TableWriter.write(
                    BatchSource.of(base.schema(), rows), WriteSpec.of(base.metadata()), log.storage(), resources));
            Commit commit = Commit.on(base, "STREAMING UPDATE")
                    .add(files)
                    .parameter("outputMode", "Append")
                    .metric("numAddedFiles", files.size())
                    .metric(
                            "numOutputRows",
                            rows.stream().mapToLong(Batch::size).sum())
                    .metric("numOutputBytes", DataFile.totalSize(files));
            amend.accept(commit);
            return staged.commit(commit, files).version();
        }
    }
}
