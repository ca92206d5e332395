package dev.silt.columnar.files;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses Hive-style partition folders, such as {@code dt=2026-01-31/site=a}, into columns and values. */
public final class PartitionFolders {
    /** The text that stands for null in a partition folder's name. */
    public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

    private static final List<DataType> INFERRED = List.of(IntegerType.INTEGER, LongType.LONG, DateType.DATE);

    private final Map<String, List<@Nullable String>> textsByFile = new LinkedHashMap<>();
    private @Nullable List<String> names;

    /**
     * Starts with no files.
     *
     * @param names the partition columns that every file must have, or null for those of the first file
     */
    public PartitionFolders(@Nullable List<String> names) {
        this.names = names;
    }

    /**
     * Whether a folder is named {@code column=value}. A colon before the equals sign rules it out: writers escape
     * colons in column names, whereas the names of mount points often have them.
     */
    public static boolean isPartition(String folder) {
        int equals = folder.indexOf('=');
        return equals > 0 && folder.lastIndexOf(':', equals) < 0;
    }

    /** Whether Hive and Spark skip a file or folder of this name, such as {@code _SUCCESS}. */
    public static boolean isHidden(String name) {
        return name.startsWith(".")
                || (name.startsWith("_") && !name.contains("="))
                || name.endsWith("._COPYING_")
                || name.endsWith("_$folder$");
    }

    /**
     * Adds a file with the partition folders that lead to it, outermost first.
     *
     * @throws SiltException if they name other columns than those of earlier files, or one column twice
     */
    public void add(String file, List<String> folders) {
        List<String> found = new ArrayList<>();
        List<@Nullable String> texts = new ArrayList<>();
        for (String folder : folders) {
            int equals = folder.indexOf('=');
            String name = PercentEncoding.decode(folder.substring(0, equals));
            if (found.stream().anyMatch(name::equalsIgnoreCase)) {
                throw new BadInputException(file + " is in two folders for the partition column \"" + name + "\".");
            }
            String text = PercentEncoding.decode(folder.substring(equals + 1));
            found.add(name);
            texts.add(text.isEmpty() || text.equals(NULL_VALUE) ? null : text);
        }
        names = names == null ? found : names;
        if (!String.join("/", found).equalsIgnoreCase(String.join("/", names))) {
            throw new BadInputException(
                    file + " is in folders for the partition columns " + found + ", not " + names + ".");
        }
        textsByFile.put(file, texts);
    }

    /**
     * Infers the partition columns. A type is chosen only if it prints every value as the folders spell it, so
     * {@code 007} stays a string.
     */
    public StructType inferColumns() {
        List<StructField> columns = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(names, List.<String>of())) {
            Set<String> texts = new HashSet<>();
            for (List<@Nullable String> ofFile : textsByFile.values()) {
                String text = ofFile.get(columns.size());
                if (text != null) {
                    texts.add(text);
                }
            }
            columns.add(new StructField(name, infer(texts), true));
        }
        return new StructType(columns);
    }

    /**
     * The value of a file that was added, for the partition column at {@code index}, in the type of {@code column}.
     *
     * @throws SiltException if the folder's text is no value of that type
     */
    public @Nullable Object value(String file, int index, StructField column) {
        String text = Objects.requireNonNull(textsByFile.get(file)).get(index);
        DataType type = column.getDataType();
        Object value = text == null ? null : ValueText.parse(type, text);
        if (text != null && value == null) {
            throw new BadInputException(file + ", column \"" + column.getName() + "\": "
                    + ValueText.quote(StringType.STRING, text) + " is not " + TypeNames.withArticle(type) + ".");
        }
        return value;
    }

    private static DataType infer(Set<String> texts) {
        for (DataType type : INFERRED) {
            if (!texts.isEmpty() && texts.stream().allMatch(text -> spells(type, text))) {
                return type;
            }
        }
        return StringType.STRING;
    }

    private static boolean spells(DataType type, String text) {
        Object value = ValueText.parse(type, text);
        return value != null && text.equals(ValueText.format(type, value));
    }
}
