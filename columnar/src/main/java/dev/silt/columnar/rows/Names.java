package dev.silt.columnar.rows;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Matches Java names to columns. It tries an exact match, then ignores case, and then ignores underscores too. A match
 * counts only if it is unambiguous.
 */
public final class Names {
    public static final int NONE = -1;

    private static final int EXACT = 0;
    private static final int ANY_CASE = 1;
    private static final int ANY_UNDERSCORES = 2;

    private Names() {}

    public static int find(String name, List<String> columns) {
        return match(List.of(name), columns)[0];
    }

    /** For each name, the index of its column or {@link #NONE}. No column is given twice. */
    static int[] match(List<String> names, List<String> columns) {
        int[] matches = new int[names.size()];
        if (names.equals(columns)) {
            Arrays.setAll(matches, i -> i);
            return matches;
        }
        Arrays.fill(matches, NONE);
        boolean[] taken = new boolean[columns.size()];
        int left = Math.min(names.size(), columns.size());
        for (int rule = EXACT; rule <= ANY_UNDERSCORES && left > 0; rule++) {
            Map<String, Integer> freeColumns = new HashMap<>();
            for (int i = 0; i < taken.length; i++) {
                if (!taken[i]) {
                    putUnique(freeColumns, fold(columns.get(i), rule), i);
                }
            }
            Map<String, Integer> freeNames = new HashMap<>();
            for (int i = 0; i < matches.length; i++) {
                if (matches[i] == NONE) {
                    putUnique(freeNames, fold(names.get(i), rule), i);
                }
            }
            for (Map.Entry<String, Integer> name : freeNames.entrySet()) {
                int column = freeColumns.getOrDefault(name.getKey(), NONE);
                if (column != NONE && name.getValue() != NONE) {
                    matches[name.getValue()] = column;
                    taken[column] = true;
                    left--;
                }
            }
        }
        return matches;
    }

    /** Whether the name equals any of the columns when case and underscores are ignored, even ambiguously. */
    static boolean resemblesAny(String name, List<String> columns) {
        String folded = fold(name, ANY_UNDERSCORES);
        return columns.stream().anyMatch(column -> fold(column, ANY_UNDERSCORES).equals(folded));
    }

    private static void putUnique(Map<String, Integer> indexes, String key, int index) {
        indexes.put(key, indexes.containsKey(key) ? NONE : index);
    }

    private static String fold(String name, int rule) {
        if (rule == EXACT) {
            return name;
        }
        String lower = name.toLowerCase(Locale.ROOT);
        return rule == ANY_CASE ? lower : lower.replace("_", "");
    }
}
