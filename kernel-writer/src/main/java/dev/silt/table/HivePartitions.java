package dev.silt.table;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.FilePaths;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The partition columns and values that folders such as {@code dt=2026-01-31/site=a} stand for. */
final class HivePartitions {
    private static final List<DataType> INFERRED = List.of(IntegerType.INTEGER, LongType.LONG, DateType.DATE);

    private final Storage storage;
    private final StructType columns;

    HivePartitions(List<FileInfo> files, @Nullable StructType given, Storage storage) {
        this.storage = storage;
        List<String> names = given != null
                ? given.fieldNames()
                : List.copyOf(texts(files.get(0)).keySet());
        List<Set<String>> values =
                Stream.<Set<String>>generate(HashSet::new).limit(names.size()).toList();
        for (FileInfo file : files) {
            Map<String, @Nullable String> texts = texts(file);
            List<String> found = List.copyOf(texts.keySet());
            if (!String.join("/", found).equalsIgnoreCase(String.join("/", names))) {
                throw new SiltException(storage.location(file.path()) + " is in folders for the partition columns "
                        + found + ", not " + names + ".");
            }
            for (int i = 0; i < names.size(); i++) {
                String text = texts.get(found.get(i));
                if (text != null) {
                    values.get(i).add(text);
                }
            }
        }
        columns = given != null
                ? given
                : new StructType(IntStream.range(0, names.size())
                        .mapToObj(i -> new StructField(names.get(i), infer(values.get(i)), true))
                        .toList());
        files.forEach(this::values);
    }

    StructType columns() {
        return columns;
    }

    /** A file's values as the log has them. */
    Map<String, @Nullable String> values(FileInfo file) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (String text : texts(file).values()) {
            StructField column = columns.at(values.size());
            DataType type = column.getDataType();
            Object value = text == null ? null : ValueText.parse(type, text);
            if (text != null && value == null) {
                throw new SiltException(storage.location(file.path()) + ", column \"" + column.getName() + "\": "
                        + ValueText.quote(StringType.STRING, text) + " is not " + TypeNames.withArticle(type) + ".");
            }
            values.put(column.getName(), PartitionValues.toText(type, value));
        }
        return values;
    }

    /** A type is inferred only if it spells every value as the folders do, so {@code 007} stays text. */
    private static DataType infer(Set<String> texts) {
        return INFERRED.stream()
                .filter(type -> !texts.isEmpty()
                        && texts.stream()
                                .allMatch(
                                        text -> text.equals(PartitionValues.toText(type, ValueText.parse(type, text)))))
                .findFirst()
                .orElse(StringType.STRING);
    }

    private Map<String, @Nullable String> texts(FileInfo file) {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        List<String> names = List.of(file.path().split("/", -1));
        for (String folder : names.subList(0, names.size() - 1)) {
            int equals = folder.indexOf('=');
            if (equals <= 0) {
                throw new SiltException(storage.location(file.path()) + " is in a folder \"" + folder
                        + "\", which is not named like a partition, as column=value.");
            }
            String text = FilePaths.decode(folder.substring(equals + 1));
            texts.put(
                    FilePaths.decode(folder.substring(0, equals)),
                    text.isEmpty() || text.equals(PartitionValues.NULL_FOLDER) ? null : text);
        }
        return texts;
    }
}
