package dev.silt.compaction.verify;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.Control;
import dev.silt.table.log.LogAudit;
import dev.silt.table.model.Fault;
import dev.silt.table.model.TableNotFoundException;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Looks for damage in a table, and changes nothing. It reads every file of the log, compares Silt's reading of the latest
 * version with Delta Kernel's, and checks that the store has each data, deletion-vector and change file at its size.
 *
 * <pre>{@code
 * VerifyResult result = Verify.of(DeltaTable.at("lake/events")).deep().run();
 * result.faults().forEach(System.out::println);
 * }</pre>
 *
 * <p>Get the table with {@link DeltaTable#at}, since {@link DeltaTable#open} refuses a damaged log. Other writers may work
 * meanwhile.
 */
public final class Verify extends OperationBuilder<Verify> {
    private final DeltaTable table;
    private boolean deep;
    private Consumer<Fault> listener = fault -> {};

    private Verify(DeltaTable table) {
        this.table = table;
    }

    /** Starts to verify a table. Nothing happens before {@link #run}. */
    public static Verify of(DeltaTable table) {
        return new Verify(table);
    }

    /** Also decodes every page and deletion vector, and checks the rows against the statistics and the constraints. */
    public Verify deep() {
        deep = true;
        return this;
    }

    /** Adds a listener that gets every fault as it is found, on the thread that calls {@link #run}. */
    public Verify onFault(Consumer<Fault> faults) {
        listener = listener.andThen(faults);
        return this;
    }

    /**
     * Checks the table. Damage is reported in the result, and is never thrown.
     *
     * @throws TableNotFoundException if there is no table
     * @throws UnsupportedFeatureException if Silt cannot read the table, or in a deep run cannot evaluate a constraint
     * @throws StorageException if the store fails
     */
    public VerifyResult run() {
        Control control = Internals.start(this, "verification", table);
        try (Resources resources = Internals.resources(table.context(), control::isStopped)) {
            FaultList faults = new FaultList(listener);
            control.reportRows("check the log", 0, Double.NaN);
            LogAudit audit = LogAudit.run(Internals.log(table), resources);
            audit.faults().forEach(faults::add);
            FileAudit files = new FileAudit(audit, deep, resources, faults::add, missing -> {});
            files.run(control);
            return new VerifyResult(new VerifyResult.Counts(
                    audit.version(), deep, files.files(), files.bytes(), files.rows(), faults.count(), faults.kept()));
        } catch (CancellationException e) {
            throw control.explain(e, "Nothing was changed.");
        }
    }
}
