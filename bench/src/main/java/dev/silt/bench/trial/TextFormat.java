package dev.silt.bench.trial;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A format of text input, and which of a shape's columns it holds. Times are in ISO 8601, to the millisecond. */
public enum TextFormat {
    /** It has the fields of a struct as columns, and no arrays. */
    CSV("CSV", "csv"),
    JSON_LINES("JSON Lines", "jsonl");

    private final String title;
    private final String extension;

    TextFormat(String title, String extension) {
        this.title = title;
        this.extension = extension;
    }

    /** Its name in reports. */
    public String title() {
        return title;
    }

    /** The columns that a file has, of a shape with this schema. */
    public StructType schema(StructType shape) {
        return new StructType(held(shape)
                .flatMap(field ->
                        isFlattened(field) ? ((StructType) field.getDataType()).fields().stream() : Stream.of(field))
                .toList());
    }

    String extension() {
        return extension;
    }

    /** The select list that gives {@link #schema} from the shape's rows. */
    String columns(StructType shape) {
        return held(shape)
                .map(field -> field.getName() + (isFlattened(field) ? ".*" : ""))
                .collect(Collectors.joining(", "));
    }

    /** The select list that spells the values of {@link #columns} as the file does. */
    String textColumns(StructType shape) {
        return schema(shape).fields().stream()
                .map(field -> field.getDataType() instanceof TimestampType
                        ? "strftime(make_timestamp(epoch_us(" + field.getName() + ")), '%Y-%m-%dT%H:%M:%S.%gZ') AS "
                                + field.getName()
                        : field.getName())
                .collect(Collectors.joining(", "));
    }

    private Stream<StructField> held(StructType shape) {
        return shape.fields().stream().filter(field -> this != CSV || !(field.getDataType() instanceof ArrayType));
    }

    private boolean isFlattened(StructField field) {
        return this == CSV && field.getDataType() instanceof StructType;
    }
}
