package dev.silt.bench;

import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.services.LoopbackNamespace;
import dev.silt.services.Minio;
import dev.silt.services.UnityServer;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;

/**
 * Times appends to managed tables on the real Unity Catalog server, by Silt and by Kernel's own client in turn. Run without
 * arguments, it starts itself again in a network namespace that has only loopback.
 */
public final class UnityAppend {
    private static final int WARM_UPS = 150;
    private static final int RUNS = 40;
    private static final int ROWS = 1000;

    /** One row of the tables. */
    public record Row(long id, String name) {}

    private UnityAppend() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) {
            List<String> command = new ArrayList<>(
                    Commands.java(System.getProperty("java.class.path"), UnityAppend.class.getName(), List.of()));
            command.add("inside");
            System.exit(Commands.process(LoopbackNamespace.around(command))
                    .inheritIO()
                    .start()
                    .waitFor());
        }
        UnityServer server = new UnityServer(Minio.endpoint(), "-XX:TieredStopAtLevel=1");
        SiltContext context = SiltContext.defaults().withCatalog("main", server.settings());
        context.catalogs().createSchema("main.s");
        List<String> command = new ArrayList<>(Commands.kernel("KernelUnityWorker", List.of()));
        command.add(server.url());
        Path log = Files.createTempFile("kernel", ".log");
        try (Peer kernel = new Peer(command, log)) {
            Map<String, Callable<Double>> engines = new LinkedHashMap<>();
            DeltaTable table = create("main.s.silt", context);
            engines.put("Silt", () -> {
                long start = System.nanoTime();
                table.append(LongStream.range(0, ROWS)
                        .mapToObj(id -> new Row(id, "name " + id))
                        .toList());
                return (System.nanoTime() - start) / 1e9;
            });
            for (String request : List.of("append", "append-chained")) {
                String name = "main.s." + request.replace('-', '_');
                create(name, context);
                Object[] words = {
                    request, name, server.field(name, "table-uuid"), server.field(name, "location"), 0, ROWS
                };
                engines.put("Kernel " + request, () -> {
                    Peer.Reply reply = kernel.call(words);
                    if (!reply.value().equals(true)) {
                        throw new IllegalStateException("Kernel did not commit. See " + log + ".");
                    }
                    return reply.seconds();
                });
            }
            measure(engines, WARM_UPS);
            System.out.println("Warm.");
            measure(engines, RUNS)
                    .forEach((engine, times) -> System.out.printf(
                            Locale.ROOT,
                            "%s: median %.1f ms, mean %.1f ms%n",
                            engine,
                            1000 * times.stream().sorted().toList().get(RUNS / 2),
                            1000
                                    * times.stream()
                                            .mapToDouble(Double::doubleValue)
                                            .sum()
                                    / RUNS));
        }
        Files.delete(log);
        System.exit(0);
    }

    private static DeltaTable create(String name, SiltContext context) {
        return DeltaTable.create(name, "id BIGINT, name STRING")
                .context(context)
                .run();
    }

    private static Map<String, List<Double>> measure(Map<String, Callable<Double>> engines, int runs) throws Exception {
        Map<String, List<Double>> times = new LinkedHashMap<>();
        for (int run = 0; run < runs; run++) {
            for (Map.Entry<String, Callable<Double>> engine : engines.entrySet()) {
                times.computeIfAbsent(engine.getKey(), name -> new ArrayList<>())
                        .add(engine.getValue().call());
            }
        }
        return times;
    }
}
