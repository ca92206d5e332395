package dev.silt.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Sizes and counts, as people type and read them. */
final class Amounts {
    private static final String UNITS = "KMGT";

    private Amounts() {}

    /** {@code 1 row}, {@code 26,115 rows}. */
    static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String number(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** {@code 512 B}, {@code 1.5 MiB}. */
    static String size(long bytes) {
        int unit = Math.min(UNITS.length(), (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return unit == 0
                ? bytes + " B"
                : tenths((double) bytes / (1L << (10 * unit))) + " " + UNITS.charAt(unit - 1) + "iB";
    }

    static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis() / 10, 2) + " s";
    }

    private static String tenths(double value) {
        return BigDecimal.valueOf(Math.round(value * 10), 1).toString();
    }

    /** Reads a size. As in Spark, MB and MiB are the same. */
    static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            Matcher size = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) *(?:([KMGT])I?)?B?")
                    .matcher(text.toUpperCase(Locale.ROOT));
            if (size.matches()) {
                int unit = size.group(2) == null ? 0 : 1 + UNITS.indexOf(size.group(2));
                double bytes = Math.scalb(Double.parseDouble(size.group(1)), 10 * unit);
                if (bytes >= 1 && bytes < 0x1p62) {
                    return (long) bytes;
                }
            }
            throw new TypeConversionException("\"" + text + "\" is not a size such as 256MiB");
        }
    }
}
