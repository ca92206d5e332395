package dev.silt.peer.kernel;

import dev.silt.peer.Server;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.exceptions.CommitStateUnknownException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.unitycatalog.UCCatalogManagedClient;
import io.delta.kernel.unitycatalog.UCTableIdentifier;
import io.delta.storage.commit.uccommitcoordinator.UCDeltaTokenBasedRestClient;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;

/**
 * Kernel's own client of Unity Catalog, at the server that the argument names. A request is a command, a managed table's
 * name, id and location, and for an append the first id and the number of rows of {@code id BIGINT, name STRING}.
 */
public final class KernelUnityWorker {
    private final Tables tables = new Tables();
    private final Map<String, Snapshot> lastCommitted = new HashMap<>();
    private final UCCatalogManagedClient client;

    private KernelUnityWorker(String uri) {
        client = new UCCatalogManagedClient(
                new UCDeltaTokenBasedRestClient(Map.of("uri", uri, "token", "made-up-token"), Configuration::new));
    }

    public static void main(String[] arguments) throws IOException {
        Server.serve(new KernelUnityWorker(arguments[0])::handle);
    }

    private Object handle(List<String> request) throws IOException {
        return switch (request.get(0)) {
            case "rows" -> tables.rows(load(request));
            case "append" -> append(request, load(request), true);
            case "append-unpublished" -> append(request, load(request), false);
            case "append-chained" ->
                append(request, lastCommitted.computeIfAbsent(request.get(1), name -> load(request)), true);
            default -> throw new IllegalArgumentException("Unknown request " + request);
        };
    }

    private Snapshot load(List<String> request) {
        String[] name = request.get(1).split("\\.", 3);
        return client.loadSnapshot(
                tables.engine(),
                request.get(2),
                request.get(3),
                new UCTableIdentifier(name[0], name[1], name[2]),
                Optional.empty(),
                Optional.empty());
    }

    /** Returns whether the commit was acknowledged, or "unknown".  */
    private Object append(List<String> request, Snapshot before, boolean publishes) throws IOException {
        long first = Long.parseLong(request.get(4));
        Long[] ids = LongStream.range(first, first + Long.parseLong(request.get(5)))
                .boxed()
                .toArray(Long[]::new);
        String[] names = LongStream.range(first, first + ids.length)
                .mapToObj(id -> "name " + id)
                .toArray(String[]::new);
        ColumnarBatch rows = new DefaultColumnarBatch(ids.length, before.getSchema(), new ColumnVector[] {
            DefaultGenericVector.fromArray(LongType.LONG, ids), DefaultGenericVector.fromArray(StringType.STRING, names)
        });
        Snapshot after;
        try {
            // After a lost race, Kernel has no snapshot to give.
            after = tables.commit(tables.update(before), List.of(rows))
                    .getPostCommitSnapshot()
                    .orElseGet(() -> load(request));
        } catch (KernelException | IllegalArgumentException lost) {
            // Kernel's retry sees only published commits, and throws the second if the winner's is not yet one.
            lost.printStackTrace();
            return false;
        } catch (CommitStateUnknownException unknown) {
            return "unknown";
        }
        if (publishes) {
            after = after.publish(tables.engine());
            Optional<Snapshot.ChecksumWriteMode> mode = after.getStatistics().getChecksumWriteMode();
            if (mode.isPresent()) {
                after.writeChecksum(tables.engine(), mode.get());
            }
        }
        lastCommitted.put(request.get(1), after);
        return true;
    }
}
