package dev.silt.table.names;

import dev.silt.columnar.InvalidCallException;
import java.util.List;

/** A table's name in three parts, and the rule that tells one from a folder. */
public record FullName(String catalog, String schema, String table) {
    private static final int LONGEST_PART = 255;

    /** Throws {@link InvalidCallException} for a part that cannot be in a name. */
    public FullName {
        requirePart(catalog);
        requirePart(schema);
        requirePart(table);
    }

    /** Throws {@link InvalidCallException} unless the text is {@code catalog.schema.table}. */
    public static FullName parse(String text) {
        List<String> parts = parts(text);
        if (parts.size() != 3) {
            throw new InvalidCallException("\"" + text + "\" is not a table's name. Write catalog.schema.table.");
        }
        return new FullName(parts.get(0), parts.get(1), parts.get(2));
    }

    /**
     * Splits dot-separated name parts. Returns an empty list if the text has no dot or any part is not a valid name.
     */
    public static List<String> parts(String text) {
        if (text.indexOf('/') >= 0 || text.indexOf('.') < 0) {
            return List.of();
        }
        List<String> parts = List.of(text.split("\\.", -1));
        return parts.stream().allMatch(FullName::isPart) ? parts : List.of();
    }

    /** A location, spelled so that it cannot be taken for a name. */
    public static String asFolder(String location) {
        return parts(location).isEmpty() ? location : "./" + location;
    }

    /** Returns the text if it can be a part of a name, and otherwise throws {@link InvalidCallException}. */
    public static String requirePart(String text) {
        if (!isPart(text)) {
            throw new InvalidCallException(
                    "\"" + text + "\" cannot be the name of a catalog, schema or table. Use up to " + LONGEST_PART
                            + " letters from A to Z, digits, underscores and hyphens.");
        }
        return text;
    }

    static boolean isPart(String text) {
        return text.length() <= LONGEST_PART && text.matches("[\\w-]+");
    }

    @Override
    public String toString() {
        return catalog + "." + schema + "." + table;
    }
}
