package dev.silt.bench.jmh;

import com.google.protobuf.Field;
import dev.silt.arrow.ArrowInput;
import dev.silt.arrow.ArrowOutput;
import dev.silt.bench.shape.Reading;
import dev.silt.bench.shape.Shape;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.jdbc.JdbcInput;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.DeltaTable;
import dev.silt.table.WriteResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.commons.io.file.PathUtils;

/** A form of the rows of {@link Shape#IOT}, except for the last two, which have rows of their own. */
public enum RowForm {
    RECORDS,
    BEANS,
    AVRO,
    DYNAMIC_PROTOBUF,
    JACKSON,
    JDBC,
    BATCHES,
    ARROW,
    /** A class that Protobuf's compiler has generated, and that comes with the library. */
    GENERATED_PROTOBUF,
    /** Records with the values of those messages. */
    RECORDS_LIKE_PROTOBUF;

    /** Appends rows that are ready in memory. */
    interface Append {
        WriteResult to(DeltaTable table) throws SQLException;
    }

    private record FieldRecord(
            Field.Kind kind,
            Field.Cardinality cardinality,
            int number,
            String name,
            String typeUrl,
            int oneofIndex,
            boolean packed,
            List<OptionRecord> options,
            String jsonName,
            String defaultValue) {}

    private record OptionRecord(String name, AnyRecord value) {}

    private record AnyRecord(String typeUrl, byte[] value) {}

    Append prepare(int rows) throws IOException, SQLException {
        return switch (this) {
            case RECORDS -> objects(rows, reading -> reading);
            case BEANS -> objects(rows, ReadingForms.Bean::new);
            case AVRO -> objects(rows, ReadingForms::avro);
            case DYNAMIC_PROTOBUF -> objects(rows, ReadingForms::protobuf);
            case JACKSON -> objects(rows, ReadingForms::tree);
            case JDBC -> query(rows);
            case BATCHES -> {
                List<Batch> batches = Shape.IOT.batches(rows);
                yield table -> table.append(batches);
            }
            case ARROW -> arrow(rows);
            case GENERATED_PROTOBUF -> objects(rows, RowForm::field);
            case RECORDS_LIKE_PROTOBUF -> objects(rows, reading -> record(field(reading)));
        };
    }

    private static Append objects(int rows, Function<Reading, ?> form) {
        List<?> objects = Reading.list(rows).stream().map(form).toList();
        return table -> table.append(objects);
    }

    private static Field field(Reading reading) {
        return Field.newBuilder()
                .setKindValue((int) (reading.eventId() % Field.Kind.TYPE_SINT64_VALUE))
                .setNumber((int) reading.eventId())
                .setName(reading.deviceId())
                .setJsonName(reading.status())
                .setOneofIndex((int) (reading.temperature() * 100))
                .setPacked(reading.humidity() == null)
                .build();
    }

    private static FieldRecord record(Field field) {
        return new FieldRecord(
                field.getKind(),
                field.getCardinality(),
                field.getNumber(),
                field.getName(),
                field.getTypeUrl(),
                field.getOneofIndex(),
                field.getPacked(),
                List.of(),
                field.getJsonName(),
                field.getDefaultValue());
    }

    /** One Arrow batch of all rows. Its memory goes with the benchmark's process. */
    private static Append arrow(int rows) throws IOException {
        VectorSchemaRoot root = reader(rows).getVectorSchemaRoot();
        return table -> table.append(ArrowInput.of(root));
    }

    private static ArrowReader reader(int rows) throws IOException {
        List<Batch> batches = Shape.IOT.batches(rows);
        ArrowReader reader = ArrowOutput.reader(
                BatchSource.of(
                        batches.get(0).schema(),
                        List.of(Concat.batches(batches.get(0).schema(), batches))),
                new RootAllocator());
        reader.loadNextBatch();
        return reader;
    }

    /** The time includes DuckDB's for giving the rows, with the struct's fields as columns. */
    private static Append query(int rows) throws IOException, SQLException {
        Path folder = Files.createTempDirectory("silt-rows");
        DeltaTable.at(folder.toString()).append(Shape.IOT.batches(rows));
        Connection database = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = database.createStatement()) {
            statement.execute("CREATE TABLE readings AS SELECT * EXCLUDE (location), location.* FROM '"
                    + folder.toString().replace("'", "''") + "/*.parquet'");
        }
        PathUtils.deleteDirectory(folder);
        return table -> {
            try (Statement statement = database.createStatement();
                    ResultSet result = statement.executeQuery("FROM readings")) {
                return table.append(JdbcInput.of(result));
            }
        };
    }
}
