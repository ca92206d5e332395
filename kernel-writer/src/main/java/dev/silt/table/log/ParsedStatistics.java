package dev.silt.table.log;

import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.table.model.Json;
import dev.silt.table.schema.SchemaEdits;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Statistics that a checkpoint holds only as a struct, as with {@code delta.checkpoint.writeStatsAsJson} off. */
final class ParsedStatistics {
    static final String FIELD = "stats_parsed";

    private ParsedStatistics() {}

    /** The columns to read from a checkpoint file: those wanted, and the struct if the file has no JSON text. */
    static StructType added(StructType wanted, ParquetFile file) {
        if (wanted.indexOf("add") < 0
                || ((StructType) wanted.get("add").getDataType()).indexOf("stats") < 0
                || file.elements().stream()
                        .noneMatch(element -> element.getName().equals(FIELD))) {
            return wanted;
        }
        StructType stored = (StructType) file.schema().get("add").getDataType();
        return stored.indexOf("stats") >= 0
                ? wanted
                : SchemaEdits.changeFields(wanted, List.of("add"), fields -> fields.add(stored.get(FIELD)));
    }

    static String toJson(Map<?, ?> struct) {
        return Json.write(portable(struct));
    }

    private static @Nullable Object portable(@Nullable Object value) {
        if (value instanceof Map<?, ?> struct) {
            Map<Object, @Nullable Object> known = new LinkedHashMap<>();
            struct.forEach((name, inner) -> known.compute(name, (unused, none) -> portable(inner)));
            return known;
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof Instant || value instanceof LocalDate) {
            return value.toString();
        }
        return value instanceof Number || value instanceof String || value instanceof Boolean ? value : null;
    }
}
