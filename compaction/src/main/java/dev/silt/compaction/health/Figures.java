package dev.silt.compaction.health;

import dev.silt.columnar.Internal;
import java.math.BigDecimal;

/** Formats sizes, counts and percentages for people to read. */
@Internal
public final class Figures {
    private static final String UNITS = "KMGT";

    private Figures() {}

    /** Formats a count with its noun, such as {@code 1 row} or {@code 26,115 rows}. */
    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String number(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** Formats a size, such as {@code 512 B} or {@code 1.5 MiB}. */
    public static String size(long bytes) {
        int unit = Math.min(UNITS.length(), (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return unit == 0
                ? bytes + " B"
                : tenths((double) bytes / (1L << (10 * unit))) + " " + UNITS.charAt(unit - 1) + "iB";
    }

    public static String percent(double share) {
        return share > 0 && share < 0.001 ? "<0.1%" : tenths(100 * share) + "%";
    }

    private static String tenths(double value) {
        return BigDecimal.valueOf(Math.round(value * 10), 1).toString();
    }
}
