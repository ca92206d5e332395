package dev.silt.columnar.parquet.read;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.WriteSchema;
import io.delta.kernel.types.StructField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a field of a Parquet group: by field id if both sides have ids, and otherwise by name. Names ignore case unless
 * that is ambiguous.
 */
final class FieldFinder {
    private final Map<Long, FileField> byId = new HashMap<>();
    private final Map<String, List<FileField>> byName = new HashMap<>();

    FieldFinder(List<FileField> fields) {
        for (FileField field : fields) {
            if (field.element().isSetField_id()) {
                byId.put((long) field.element().getField_id(), field);
            }
            byName.computeIfAbsent(field.name().toLowerCase(Locale.ROOT), name -> new ArrayList<>(1))
                    .add(field);
        }
    }

    @Nullable
    FileField find(StructField wanted) {
        if (!byId.isEmpty() && wanted.getMetadata().get(WriteSchema.FIELD_ID) instanceof Number id) {
            return byId.get(id.longValue());
        }
        List<FileField> matches = byName.getOrDefault(wanted.getName().toLowerCase(Locale.ROOT), List.of());
        if (matches.size() > 1) {
            matches = matches.stream()
                    .filter(field -> field.name().equals(wanted.getName()))
                    .toList();
            if (matches.size() != 1) {
                throw new UnsupportedFeatureException("the file has several columns of that name");
            }
        }
        return matches.isEmpty() ? null : matches.get(0);
    }
}
