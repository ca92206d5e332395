package dev.silt.compaction.verify;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Fault;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ColumnBounds;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes every page of a file, and checks its rows against the table's rules and the log. Safe for many threads. */
final class PageAudit {
    private final Storage storage;
    private final Resources resources;
    private final TableScan scan;
    private final FittedSource rules;
    private final List<IdentityColumn> identities;
    private final ColumnBounds bounds;
    private final List<ColumnPath> columns = new ArrayList<>();

    PageAudit(TableMetadata metadata, Storage storage, Resources resources) {
        this.storage = storage;
        this.resources = resources;
        this.scan = new TableScan(metadata, storage);
        this.rules = FittedSource.ofStoredRows(scan.schema(), metadata);
        this.identities = IdentityColumns.of(metadata);
        this.bounds = new ColumnBounds(metadata);
        addColumns(metadata.schema(), ColumnPath.of());
    }

    /** An error's message, without the table's location before each file. */
    static String relative(SiltException error, Storage storage) {
        return String.valueOf(error.getMessage()).replace(storage.location() + "/", "");
    }

    FileAudit.Checked checkData(DataFile file) {
        String path = file.storagePath();
        StatisticsCheck statistics = new StatisticsCheck(file, columns, bounds.of(file));
        String broken = null;
        try (ReadAhead<FileRows> reader = scan.read(List.of(file), resources)) {
            for (FileRows rows; (rows = reader.next()) != null; ) {
                statistics.add(rows.batch());
                broken = broken != null ? broken : brokenRule(rows);
            }
        } catch (BadInputException | DamagedTableException e) {
            return FileAudit.Checked.unrepairable(
                    Fault.Kind.DATA_FILE, path, relative(e, storage), FileAudit.GIVE_UP_ROWS);
        }
        List<Fault> faults = new ArrayList<>();
        for (String problem : statistics.problems()) {
            faults.add(new Fault(
                    Fault.Kind.STATISTICS,
                    path,
                    problem,
                    "Queries may skip its rows or answer wrongly from the log. Overwrite the table, or its partition, with its own rows.",
                    false));
        }
        if (broken != null) {
            faults.add(new Fault(
                    Fault.Kind.CONSTRAINT,
                    path,
                    broken,
                    "Update or delete the rows that break the rule, of which this is the file's first, or drop the rule.",
                    false));
        }
        return new FileAudit.Checked(faults, statistics.rows(), null);
    }

    /** Decodes a change file, and returns the error message if that fails, or else null. */
    @Nullable
    String problemOfChanges(ChangeFile file) {
        try (ParquetReader reader = ParquetReader.open(storage.open(file.storagePath(), file.size()), resources)) {
            while (reader.next() != null) {
                resources.workers().checkCancelled();
            }
            return null;
        } catch (BadInputException | DamagedTableException e) {
            return relative(e, storage);
        } catch (IOException e) {
            throw StorageException.of("read " + storage.location(file.storagePath()), e);
        }
    }

    /** Applies the checks of a write, such as constraints, to stored rows. Returns the first violation, or null. */
    private @Nullable String brokenRule(FileRows rows) {
        try {
            rules.fit(rows.batch().withOrigin(row -> "Row " + (rows.position(row) + 1)));
            return idPastItsMark(rows.batch());
        } catch (BadInputException e) {
            return e.getMessage();
        }
    }

    /**
     * Reports an id beyond an identity column's high-water mark, since it would be generated again. Columns that allow
     * explicit inserts are exempt, because Spark does not advance the mark for inserted ids.
     */
    private @Nullable String idPastItsMark(Batch rows) {
        for (IdentityColumn column : identities) {
            IdentityColumn needed = column.past((LongVector) rows.column(column.name()));
            if (!column.allowsExplicitInsert() && !needed.equals(column)) {
                return "The identity column \"" + column.name() + "\" has ids up to " + needed.mark()
                        + ", past its high-water mark, " + column.mark() + ", so new rows may get them again.";
            }
        }
        return null;
    }

    private void addColumns(StructType struct, ColumnPath parent) {
        for (StructField field : struct.fields()) {
            ColumnPath column = parent.child(field.getName());
            if (field.getDataType() instanceof StructType inner) {
                addColumns(inner, column);
            } else if (!bounds.isPartition(column) && !field.getDataType().isNested()) {
                columns.add(column);
            }
        }
    }
}
