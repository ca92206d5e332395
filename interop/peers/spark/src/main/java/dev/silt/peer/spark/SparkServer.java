package dev.silt.peer.spark;

import dev.silt.peer.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.types.StructField;
import scala.Tuple2;

/** Answers {@code sql STATEMENT} with column names, types and rows. {@code forget} drops the logs it has read, and {@code unset KEY} one of the settings with which it started. */
public final class SparkServer {
    private SparkServer() {}

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = Sessions.start();
        Server.serve(request -> switch (request.get(0)) {
            case "sql" -> answer(spark.sql(request.get(1)));
            case "forget" -> {
                DeltaLog.clearCache();
                yield true;
            }
            case "unset" -> SparkEnv.get().conf().remove(request.get(1)) != null;
            default -> throw new IllegalArgumentException("Unknown request " + request);
        });
    }

    private static Object answer(Dataset<Row> result) {
        StructField[] fields = result.schema().fields();
        return List.of(
                Arrays.stream(fields).map(StructField::name).toList(),
                Arrays.stream(fields).map(field -> field.dataType().sql()).toList(),
                result.collectAsList().stream().map(SparkServer::values).toList());
    }

    static List<Object> values(Row row) {
        return IntStream.range(0, row.size()).mapToObj(i -> plain(row.get(i))).toList();
    }

    private static Object plain(Object value) {
        Map<Object, Object> entries = new LinkedHashMap<>();
        if (value instanceof Row struct) {
            for (int i = 0; i < struct.size(); i++) {
                entries.put(struct.schema().apply(i).name(), plain(struct.get(i)));
            }
            return entries;
        }
        if (value instanceof scala.collection.Map<?, ?> map) {
            for (Object entry : elements(map)) {
                Tuple2<?, ?> pair = (Tuple2<?, ?>) entry;
                entries.put(plain(pair._1()), plain(pair._2()));
            }
            return entries;
        }
        if (value instanceof scala.collection.Seq<?> list) {
            return elements(list).stream().map(SparkServer::plain).toList();
        }
        return value;
    }

    // The older Sparks run these classes on Scala 2.12, which has other converters than 2.13.
    private static List<Object> elements(scala.collection.Iterable<?> collection) {
        List<Object> elements = new ArrayList<>();
        for (scala.collection.Iterator<?> each = collection.iterator(); each.hasNext(); ) {
            elements.add(each.next());
        }
        return elements;
    }
}
