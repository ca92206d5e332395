package dev.silt.table.sql;

import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Parses unquoted column names without ANTLR, which is slow to load. Each method returns null for any other text. */
final class PlainNames {
    private PlainNames() {}

    static @Nullable ColumnPath path(String text) {
        List<String> names = List.of(text.trim().split("\\.", -1));
        for (String name : names) {
            if (!SqlText.isPlain(name)) {
                return null;
            }
        }
        return new ColumnPath(names);
    }

    static @Nullable List<ColumnPath> paths(String text) {
        List<ColumnPath> paths = new ArrayList<>();
        for (String item : items(text)) {
            ColumnPath path = path(item);
            if (path == null) {
                return null;
            }
            paths.add(path);
        }
        return paths;
    }

    static @Nullable List<SortKey> sortKeys(String text) {
        List<SortKey> keys = new ArrayList<>();
        for (String item : items(text)) {
            String[] words = item.trim().split(" ", 2);
            String order = words.length == 1 ? "ASC" : words[1].toUpperCase(Locale.ROOT);
            ColumnPath path = path(words[0]);
            boolean descending = order.equals("DESC");
            if (path == null || !(descending || order.equals("ASC"))) {
                return null;
            }
            keys.add(new SortKey(path, descending, !descending));
        }
        return keys;
    }

    private static List<String> items(String text) {
        return text.isBlank() ? List.of() : List.of(text.split(",", -1));
    }
}
