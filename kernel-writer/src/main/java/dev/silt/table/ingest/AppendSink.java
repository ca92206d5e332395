package dev.silt.table.ingest;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.IdentityValues;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import java.util.List;

/** Adds the rows to the table. */
final class AppendSink implements Sink {
    @Override
    public boolean readsRows() {
        return false;
    }

    @Override
    public Storing start(GroupRows rows, TableState base, Transaction transaction, Resources resources) {
        IdentityValues ids =
                new IdentityValues(transaction.log(), transaction.control(), rows.metadata(), base.metadata());
        List<DataFile> files = transaction
                .staged()
                .add(TableWriter.write(
                        ids.numbered(BatchSource.of(rows.metadata().schema(), rows.batches())),
                        WriteSpec.of(rows.metadata()),
                        transaction.log().storage(),
                        resources));
        return new Append(
                base.metadata(),
                rows.metadata(),
                ids,
                files,
                rows.batches().stream().mapToLong(Batch::size).sum());
    }

    private record Append(
            TableMetadata ofTable, TableMetadata writtenFor, IdentityValues ids, List<DataFile> files, long rows)
            implements Storing {
        @Override
        public Commit plan(TableState snapshot) {
            Commit commit = Commit.on(snapshot, "STREAMING UPDATE");
            ids.addTo(commit);
            return (addsColumns() ? commit.metadata(writtenFor) : commit)
                    .add(files)
                    .unlessEmpty()
                    .parameter("outputMode", "Append")
                    .metric("numAddedFiles", files.size())
                    .metric("numOutputRows", rows)
                    .metric("numOutputBytes", DataFile.totalSize(files));
        }

        @Override
        public boolean adaptTo(TableState winner) {
            TableMetadata latest = winner.metadata();
            return ids.areOwnIn(latest)
                    && (addsColumns()
                            ? IdentityColumns.sameApartFromMarks(latest, ofTable)
                            : SchemaFit.fits(writtenFor, latest));
        }

        private boolean addsColumns() {
            return !writtenFor.equals(ofTable);
        }
    }
}
