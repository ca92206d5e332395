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
 * Reserves ids for one writer, with a commit that only raises the high-water marks of identity columns. The ranges are
 * computed again on each attempt, so losing a race repeats only this small commit.
 */
final class IdReservation {
    private static final String OPERATION = "RESERVE IDS";

    /**
     * A request for ids of one identity column.
     *
     * @param after the column with a high-water mark that the new ids must follow, even if the table's is lower
     * @param earlier the column with the end of the writer's previous block, which the table's mark must have reached
     * @param needed the minimum number of ids
     * @param wanted the number to reserve unless the column is close to overflowing
     */
    record Request(IdentityColumn after, IdentityColumn earlier, long needed, long wanted) {}

    /** The ids from the high-water mark of {@code from}, exclusive, to that of {@code to}, inclusive. */
    record Block(IdentityColumn from, IdentityColumn to) {}

    private final TableLog log;
    private final List<Request> requests;
    private List<Block> blocks = List.of();

    private IdReservation(TableLog log, List<Request> requests) {
        this.log = log;
        this.requests = requests;
    }

    /** Commits the reservation, records it in {@code watch}, and returns a block for each request. */
    static List<Block> commit(TableLog log, Control control, List<Request> requests, HighWaterMarkWatcher watch) {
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
            // The caller must not mistake this for an unknown outcome of its own rows. At worst some ids stay unused.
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

    /**
     * Allocates the blocks after the latest high-water marks, and returns the metadata with the marks raised past them.
     */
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
