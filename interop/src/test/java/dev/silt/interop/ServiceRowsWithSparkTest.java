package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.arrow.ArrowInput;
import dev.silt.arrow.ArrowOutput;
import dev.silt.avro.AvroInput;
import dev.silt.columnar.jdbc.JdbcInput;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.flink.sink.DeltaSink;
import dev.silt.flink.testing.Cluster;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.Appender;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded rows of each kind go into a write, a merge, an appender and the Flink sink, and Spark reads the tables. */
class ServiceRowsWithSparkTest {
    /** More than one chunk of the conversion in the write. */
    private static final List<Order> ORDERS =
            LongStream.range(0, 2600).mapToObj(Order::of).toList();

    private static final List<Order> WRITTEN = ORDERS.subList(0, 2400);
    private static final List<Order> MERGED = ORDERS.subList(2300, 2500);
    private static final List<Order> APPENDED = ORDERS.subList(2500, 2600);

    @TempDir
    Path folder;

    @TempDir
    Path files;

    /** Makes an input of some orders. */
    private interface Inputs {
        Input of(List<Order> orders) throws Exception;
    }

    private void storeRows(Function<Order, ?> form) {
        DeltaTable table = Tables.at(folder);
        table.append(WRITTEN.stream().map(form));
        table.merge(MERGED.stream().map(form).toList())
                .on("id")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        try (Appender appender = table.appender().open()) {
            var unused = appender.append(APPENDED.stream().map(form).toList());
        }
    }

    private void storeInputs(Inputs inputs) throws Exception {
        DeltaTable table = Tables.at(folder);
        table.append(inputs.of(WRITTEN));
        table.merge(inputs.of(MERGED))
                .on("id")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        try (Appender appender = table.appender().open()) {
            var unused = appender.append(inputs.of(APPENDED));
        }
    }

    private void assertSparkReads(String... without) {
        Tables.assertSameRows(
                "Spark's rows",
                Spark.sql("SELECT * FROM " + Spark.table(folder)).rows(),
                ORDERS.stream().map(order -> order.expected(without)).toList());
    }

    @Test
    void beans() {
        storeRows(order -> order);
        assertSparkReads();
        try (Stream<Order> back = Tables.at(folder).snapshot().scan().stream(Order.class)) {
            Tables.assertSameRows(
                    "the beans",
                    back.map(Order::expected).toList(),
                    ORDERS.stream().map(Order::expected).toList());
        }
    }

    @Test
    void theTreesOfJackson2And3() {
        DeltaTable.create(folder.toString(), Order.DDL).run();
        storeRows(ServiceRowsWithSparkTest::tree);
        assertSparkReads();
    }

    private static Object tree(Order order) {
        try {
            return order.id % 3 == 0
                    ? new com.fasterxml.jackson.databind.ObjectMapper().readTree(order.json())
                    : new tools.jackson.databind.ObjectMapper().readTree(order.json());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void avroRecords() {
        storeRows(Order::avro);
        assertSparkReads();
    }

    @Test
    void avroFiles() throws Exception {
        storeInputs(orders -> {
            Path file = files.resolve(orders.size() + ".avro");
            try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
                writer.setCodec(CodecFactory.snappyCodec()).create(Order.AVRO, file.toFile());
                for (Order order : orders) {
                    writer.append(order.avro());
                }
            }
            return AvroInput.of(file);
        });
        assertSparkReads();
    }

    @Test
    void protobufMessages() {
        storeRows(Order::protobuf);
        assertSparkReads("total", "due");
    }

    @Test
    void jdbcResults() throws Exception {
        try (Connection database = DriverManager.getConnection("jdbc:h2:mem:;DATABASE_TO_LOWER=TRUE");
                Statement statement = database.createStatement()) {
            statement.execute(
                    "CREATE TABLE orders (id BIGINT, quantity INT, note VARCHAR, total DECIMAL(12,2),"
                            + " at TIMESTAMP WITH TIME ZONE, due DATE, weight DOUBLE PRECISION, data VARBINARY, tags VARCHAR ARRAY)");
            try (PreparedStatement insert =
                    database.prepareStatement("INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
                for (Order order : ORDERS) {
                    Object[] values = {
                        order.id,
                        order.quantity,
                        order.note,
                        order.total,
                        order.at.atOffset(ZoneOffset.ofHours(9)),
                        order.due,
                        order.weight,
                        order.data,
                        order.tags
                    };
                    for (int i = 0; i < values.length; i++) {
                        insert.setObject(i + 1, values[i]);
                    }
                    insert.execute();
                }
            }
            storeInputs(orders -> JdbcInput.of(statement.executeQuery(
                    "SELECT * FROM orders WHERE id >= " + orders.get(0).id + " ORDER BY id LIMIT " + orders.size())));
        }
        assertSparkReads("place");
    }

    @Test
    void arrow() throws Exception {
        DeltaTable source = Tables.at(files);
        source.append(ORDERS);
        List<ArrowReader> readers = new ArrayList<>();
        try (BufferAllocator allocator = new RootAllocator()) {
            storeInputs(orders -> {
                long first = orders.get(0).id;
                readers.add(
                        0,
                        ArrowOutput.reader(
                                source.snapshot()
                                        .scan()
                                        .where("id >= ? AND id < ?", first, first + orders.size())
                                        .batches(),
                                allocator));
                return ArrowInput.of(readers.get(0));
            });
            for (ArrowReader reader : readers) {
                reader.close();
            }
        }
        assertSparkReads();
    }

    @Test
    void everyKindGoesIntoTheFlinkSink() throws Exception {
        DeltaTable table = DeltaTable.create(folder.toString(), Order.DDL).run();
        StreamExecutionEnvironment flink = Cluster.environment(1);
        add(flink, table, 0, Order.class, Order::of);
        add(flink, table, 10, GenericRecord.class, id -> Order.of(id).avro());
        add(flink, table, 20, Object.class, id -> tree(Order.of(id)));
        add(flink, table, 30, Object.class, id -> Order.of(id).protobuf());
        add(
                flink,
                table,
                40,
                Input.class,
                id -> (target, context) -> BatchSource.of(Tables.ids().schema(), List.of(Tables.ids(id))));
        flink.execute();

        Tables.assertSameRows(
                "Spark's rows",
                Spark.sql("SELECT * EXCEPT (total, due) FROM " + Spark.table(folder) + " WHERE id < 40")
                        .rows(),
                ORDERS.subList(0, 40).stream()
                        .map(order -> order.expected("total", "due"))
                        .toList());
        assertThat(table.snapshot().scan().where("id >= 40").count()).isEqualTo(10);
    }

    private static <T> void add(
            StreamExecutionEnvironment flink, DeltaTable table, long first, Class<T> type, MapFunction<Long, T> form) {
        DeltaSink.of(table, "from " + first)
                .append(flink.fromSequence(first, first + 9).map(form, TypeInformation.of(type)));
    }
}
