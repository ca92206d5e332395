package dev.silt.table.operations.create;

import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.NewTableFolder;
import dev.silt.table.operations.definition.TableDefinition;
import io.delta.kernel.types.StructType;

/** Commits version 0 of an empty table. */
public final class CreateOperation {
    private CreateOperation() {}

    /** Returns false if there is a table already, or another writer creates it first. */
    public static boolean run(TableDefinition definition, StructType schema, Transaction transaction) {
        TableLog log = transaction.log();
        if (log.findLatest() != null) {
            return false;
        }
        TableMetadata metadata = definition.create(schema, log.clock().millis());
        definition.validate(metadata, null, log.storage().location());
        NewTableFolder.requireUnused(log.storage());
        Commit commit = definition
                .cluster(Commit.create(metadata, "CREATE TABLE"), metadata, null)
                .parameter("isManaged", "false")
                .parameter("partitionBy", Json.write(metadata.partitionColumns()))
                .parameter("properties", Json.write(metadata.configuration()));
        return transaction.create(commit, existing -> null).committed();
    }
}
