package dev.silt.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses sizes and durations in options, and formats elapsed time. */
final class Amounts {
    private static final String UNITS = "KMGT";

    private Amounts() {}

    static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis() / 10, 2) + " s";
    }

    /** Reads a length of time, which must have its unit. */
    static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Matcher time = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) *(s|m|h|d|w|(?:second|minute|hour|day|week)s?)")
                    .matcher(text.toLowerCase(Locale.ROOT));
            if (!time.matches()) {
                throw new TypeConversionException("\"" + text + "\" is not a time such as 90s, 10m, 168h or 7d");
            }
            int seconds = List.of(1, 60, 3600, 86_400, 604_800)
                    .get("smhdw".indexOf(time.group(2).charAt(0)));
            return Duration.ofMillis(Math.round(Double.parseDouble(time.group(1)) * seconds * 1000));
        }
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
