package dev.silt.table.operations.alter;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.FileKeySet;
import dev.silt.table.log.FileList;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.Clustering;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * An ALTER TABLE. If a concurrent commit changed only rows, it plans again and checks only the new files against new
 * constraints.
 */
public final class AlterOperation implements Operation {
    private static final int FILES_PER_REPORT = 256;

    private final List<Consumer<Alteration>> steps;
    private final String name;
    private final Map<String, String> parameters;
    private final Transaction transaction;
    private final Resources resources;
    private final TableState first;
    private final FileKeySet checked = new FileKeySet();

    private AlterOperation(
            List<Consumer<Alteration>> steps,
            String name,
            Map<String, String> parameters,
            Transaction transaction,
            Resources resources) {
        this.steps = steps;
        this.name = name;
        this.parameters = parameters;
        this.transaction = transaction;
        this.resources = resources;
        this.first = transaction.log().latest();
    }

    /** Returns the version that has the changes. {@code name} and {@code parameters} are for the table's history. */
    public static long run(
            List<Consumer<Alteration>> steps,
            String name,
            Map<String, String> parameters,
            Transaction transaction,
            Resources resources) {
        AlterOperation operation = new AlterOperation(steps, name, parameters, transaction, resources);
        return transaction.commit(operation.first, operation).version();
    }

    @Override
    public Commit plan(TableState snapshot) {
        Alteration alteration = new Alteration(snapshot);
        steps.forEach(step -> step.accept(alteration));
        Commit commit = alteration.addTo(
                Commit.on(snapshot, name), transaction.log().storage().location());
        parameters.forEach(commit::parameter);
        if (!alteration.newConstraints().isEmpty()) {
            checkRows(alteration, snapshot);
        }
        return commit;
    }

    @Override
    public boolean adaptTo(TableState winner) {
        return IdentityColumns.sameApartFromMarks(winner.metadata(), first.metadata())
                && Objects.equals(
                        winner.domains().get(Clustering.DOMAIN), first.domains().get(Clustering.DOMAIN));
    }

    /** Reads only the rows that may break a new constraint, in the files that an earlier plan has not checked. */
    private void checkRows(Alteration alteration, TableState snapshot) {
        Storage storage = transaction.log().storage();
        Expression broken =
                Expressions.not(Expressions.and(alteration.newConstraints()).nullSafeEqualTo(true));
        TableScan scan = new TableScan(alteration.metadata(), storage, null, broken);
        try (FileList files = snapshot.select(
                scan.partitions(),
                live -> scan.plan(live.stream()
                                .filter(file -> !checked.contains(file.key()))
                                .toList())
                        .files())) {
            checkFiles(files, scan, alteration);
            files.forEach(file -> checked.add(file.key()));
        }
    }

    private void checkFiles(List<DataFile> files, TableScan scan, Alteration alteration) {
        Storage storage = transaction.log().storage();
        long planned = DataFile.totalSize(files);
        long done = 0;
        for (int from = 0; from < files.size(); from += FILES_PER_REPORT) {
            List<DataFile> some = files.subList(from, Math.min(files.size(), from + FILES_PER_REPORT));
            try (BatchSource rows = scan.batches(some, resources)) {
                Batch batch = rows.next();
                if (batch != null) {
                    new Constraints(alteration.metadata())
                            .check(batch.withOrigin(row -> "A row of " + storage.location()));
                }
            }
            done += DataFile.totalSize(some);
            transaction.control().reportBytes("check rows", done, planned);
        }
    }
}
