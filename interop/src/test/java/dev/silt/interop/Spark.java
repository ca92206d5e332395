package dev.silt.interop;

import dev.silt.columnar.testing.Rows;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The one Spark of a test run, with ANSI mode on and the zone at UTC. It starts on first use. */
final class Spark {
    static final List<String> OPTIONS = List.of(
            "-Xmx3g",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=256m",
            "-XX:+UseSerialGC",
            "-Dspark.sql.warehouse.dir=target/spark-warehouse",
            "-Dspark.sql.shuffle.partitions=1",
            "-Dspark.sql.adaptive.enabled=false",
            // Compiling a query takes longer than running it on a few rows.
            "-Dspark.sql.codegen.wholeStage=false",
            "-Dspark.sql.codegen.factoryMode=NO_CODEGEN");

    private static final class Newest {
        static final Peer PEER = new Peer(Commands.spark("SparkServer", OPTIONS), Path.of("target", "spark.log"));
    }

    private Spark() {}

    /**
     * What a statement gave.
     *
     * @param types as SQL spells them, such as {@code DECIMAL(10,2)} or {@code STRUCT<x: INT>}
     * @param values each row's values, of the classes that {@link Vector#get} returns, after {@link Rows#comparable}
     */
    record Result(List<String> names, List<String> types, List<List<Object>> values) {
        /** The rows by column name, as {@link Rows#of} gives them. */
        List<Object> rows() {
            List<Object> rows = new ArrayList<>();
            for (List<Object> row : values) {
                Map<String, Object> named = new LinkedHashMap<>();
                for (int i = 0; i < row.size(); i++) {
                    named.put(names.get(i), row.get(i));
                }
                rows.add(named);
            }
            return rows;
        }

        List<Object> column(int index) {
            return values.stream().map(row -> row.get(index)).toList();
        }
    }

    /** A failure is a {@link dev.silt.peer.PeerException} that names Spark's condition: {@code [DIVIDE_BY_ZERO]}. */
    static Result sql(String statement) {
        return sql(Newest.PEER, statement);
    }

    /** Starts Spark 3.3 or 3.5, with the same settings. The caller closes it. */
    static Peer startOlder(String version) {
        return new Peer(
                Commands.olderSpark(version, "SparkServer", OPTIONS), Path.of("target", "spark-" + version + ".log"));
    }

    @SuppressWarnings("unchecked")
    static Result sql(Peer spark, String statement) {
        List<?> reply = (List<?>) Rows.comparable(spark.call("sql", statement).value());
        return new Result((List<String>) reply.get(0), (List<String>) reply.get(1), (List<List<Object>>) reply.get(2));
    }

    /** A table's rows, with nothing kept from an earlier read of its log. */
    static List<Object> read(Path folder, long version) {
        Newest.PEER.call("forget");
        return sql("SELECT * FROM " + table(folder) + " VERSION AS OF " + version)
                .rows();
    }

    /** The name of a table in a statement. */
    static String table(Path folder) {
        return "delta.`" + folder.toAbsolutePath() + "`";
    }
}
