package dev.silt.table.commit;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.IdentityColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A commit that only raises the high-water marks of identity columns, and so makes the ids in between one writer's own.
 * The ids are worked out anew for each attempt, so a lost race repeats nothing but this small commit.
 */
final class IdReservation {
    private static final String OPERATION = "RESERVE IDS";

    /**
     * What a writer asks of one column.
     *
     * @param after the column with a mark that the ids must lie past, wherever the table's is
     * @param earlier the column with the end of the writer's last block, which the table's mark must not be behind
     * @param needed the ids that it cannot do without
     * @param wanted the ids that it takes unless the column is about to overflow
     */
    record Request(IdentityColumn after, IdentityColumn earlier, long needed, long wanted) {}

    /** The ids after the mark of {@code from}, up to and with that of {@code to}. */
    record Block(IdentityColumn from, IdentityColumn to) {}

    private final TableLog log;
    private final List<Request> requests;
    private List<Block> blocks = List.of();

    private IdReservation(TableLog log, List<Request> requests) {
        this.log = log;
        this.requests = requests;
    }

    /** Returns a block for each request, and tells the watch of the commit. */
    static List<Block> commit(TableLog log, Control control, List<Request> requests, MarkWatch watch) {
        IdReservation reservation = new IdReservation(log, requests);
        try (Transaction transaction = new Transaction(log, control, new TransactionOptions())) {
            CommitResult result =
                    transaction.commit(Objects.requireNonNullElseGet(log.recent(), log::latest), snapshot -> {
                        Commit commit = Commit.on(snapshot, OPERATION);
                        commit.reservation = reservation;
                        return commit;
                    });
            watch.reserved(result.state());
        } catch (UnknownOutcomeException e) {
            // The caller must not take this for the outcome of its rows. At worst some ids stay unused.
            throw new StorageException(
                    "Could not reserve ids in " + log.storage().location() + ": the store's answer was lost.",
                    e.getCause(),
                    true);
        }
        return reservation.blocks;
    }

    /** The next ids of a column, for a request. */
    static Block block(IdentityColumn from, Request request) {
        long left = from.idsLeft();
        if (left < request.needed) {
            throw new InvalidCallException("The identity column \"" + from.name() + "\" has " + left
                    + " ids left before a BIGINT overflows, but " + request.needed + " are needed.");
        }
        return new Block(from, from.take(request.wanted <= left / 2 ? request.wanted : request.needed));
    }

    /** Takes the blocks that follow the marks of the latest metadata, and returns it with the marks past them. */
    TableMetadata takeFrom(TableMetadata latest) {
        List<Block> taken = new ArrayList<>();
        for (Request request : requests) {
            IdentityColumn column = IdentityColumns.find(request.after, IdentityColumns.of(latest));
            if (column == null || column.idsUpTo(request.earlier) > 0) {
                throw new ConflictException(
                        ConflictException.Kind.METADATA,
                        log.storage().location(),
                        "it dropped or replaced the identity column \"" + request.after.name() + "\"",
                        null);
            }
            taken.add(block(request.after.raisedTo(column), request));
        }
        blocks = taken;
        return IdentityColumns.raised(latest, taken.stream().map(Block::to).toList());
    }
}
