package dev.silt.compaction.verify;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.TransactionOptions;
import dev.silt.table.log.LogAudit;
import dev.silt.table.model.Fault;
import dev.silt.table.model.TableNotFoundException;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Repairs the faults that {@link Verify} finds and that need no backup. It rebuilds checksums and checkpoints from the
 * commits, and keeps the files that it replaces in the table's folder {@code _silt_replaced}. It removes missing data
 * files from the table in one commit, which records how many rows are gone. It never deletes a data file or changes a
 * commit.
 *
 * <pre>{@code
 * RepairResult plan = Repair.of(DeltaTable.at("lake/events")).run();
 * RepairResult done = Repair.of(DeltaTable.at("lake/events")).apply().run();
 * }</pre>
 */
public final class Repair extends OperationBuilder<Repair> {

    private final DeltaTable table;
    private boolean apply;

    private Repair(DeltaTable table) {
        this.table = table;
    }

    /** Starts a repair. Get the table with {@link DeltaTable#at}, since {@link DeltaTable#open} refuses a damaged log. */
    public static Repair of(DeltaTable table) {
        return new Repair(table);
    }

    /** Makes the repairs. Without this, {@link #run} only says what they would be. */
    public Repair apply() {
        apply = true;
        return this;
    }

    /**
     * Verifies the table and, after {@link #apply}, repairs what it can. If it fails on the way, it can be run again.
     *
     * @throws ConflictException if another writer removes or changes one of the missing files meanwhile
     * @throws TableNotFoundException if there is no table
     * @throws UnsupportedFeatureException if Silt cannot read the table, or cannot write what is to be repaired
     * @throws StorageException if the store fails
     */
    public RepairResult run() {
        Control control = Internals.start(this, "repair", table);
        try (Resources resources = Internals.resources(table.context(), control::isStopped)) {
            FaultList repairs = new FaultList(fault -> {});
            FaultList remaining = new FaultList(fault -> {});
            Consumer<Fault> faults = fault -> (fault.repairable() ? repairs : remaining).add(fault);
            control.reportRows("check the log", 0, Double.NaN);
            LogAudit audit = LogAudit.run(Internals.log(table), resources);
            audit.faults().forEach(faults);
            boolean repairsLog = apply && repairs.count() > 0;
            LostFiles lost = new LostFiles();
            new FileAudit(audit, false, resources, faults, lost::add).run(control);

            String aside = repairsLog
                    ? LogAudit.FOLDER_ASIDE + "/" + audit.log().clock().millis() + "-"
                            + UUID.randomUUID().toString().substring(0, 8)
                    : null;
            if (aside != null) {
                audit.repair(aside);
            }
            long version = audit.version();
            if (apply && lost.count() > 0) {
                try (Transaction transaction = new Transaction(audit.log(), control, new TransactionOptions())) {
                    version = transaction
                            .commit(Objects.requireNonNull(audit.latest()), lost)
                            .version();
                }
            }
            return new RepairResult(new RepairResult.Counts(
                    version,
                    apply,
                    repairs.count(),
                    repairs.kept(),
                    lost.count(),
                    lost.rows(),
                    lost.withoutRowCount(),
                    aside,
                    remaining.count(),
                    remaining.kept()));
        } catch (CancellationException e) {
            throw control.explain(e, "It can be run again.");
        }
    }
}
