package dev.silt.table.model;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.parquet.write.ParquetOptions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** The table properties that Silt acts on, typed and with their defaults. A value that cannot be read is an error. */
@Internal
public record TableProperties(Map<String, String> values) {
    public static final String SORT_BY = "silt.sortBy";
    public static final String TARGET_FILE_SIZE = "delta.targetFileSize";
    public static final String FIRST_IN_COMMIT_TIMESTAMP_VERSION = "delta.inCommitTimestampEnablementVersion";

    // These are compiled only if a table sets such a property, since a process's first pattern is slow.
    private static final String SIZE = "(\\d{1,18}) *(?:([kmgt])(?:i?b)?|b)?";
    private static final String INTERVAL_PART = "\\G *(\\d{1,12}(?:\\.\\d{1,9})?) +([a-z]+?)s?\\b";

    /** The order of rows in files, as SQL text. */
    public @Nullable String sortBy() {
        return values.get(SORT_BY);
    }

    public long targetFileSize() {
        String text = values.get(TARGET_FILE_SIZE);
        if (text == null) {
            return 256L << 20;
        }
        Matcher size = Pattern.compile(SIZE).matcher(lowerCase(text));
        if (size.matches()) {
            int shift = size.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
            long count = Long.parseLong(size.group(1));
            if (count > 0 && Long.numberOfLeadingZeros(count) > shift) {
                return count << shift;
            }
        }
        throw invalid(TARGET_FILE_SIZE, "a size such as 268435456 or 256mb");
    }

    /** The codec and the version of data pages, for data files and checkpoints. */
    public ParquetOptions parquetOptions() {
        ParquetOptions defaults = ParquetOptions.defaults();
        return defaults.withCompression(codec(), integer("silt.zstdLevel", defaults.level(), 1))
                .withDataPageV2(dataPageV2());
    }

    private CompressionCodec codec() {
        String key = "delta.parquet.compression.codec";
        return switch (lowerCase(values.getOrDefault(key, "zstd"))) {
            case "zstd" -> CompressionCodec.ZSTD;
            case "snappy" -> CompressionCodec.SNAPPY;
            case "gzip" -> CompressionCodec.GZIP;
            case "lz4", "lz4_raw" -> CompressionCodec.LZ4_RAW;
            case "none", "uncompressed" -> CompressionCodec.UNCOMPRESSED;
            default -> throw invalid(key, "zstd, snappy, gzip, lz4_raw or uncompressed");
        };
    }

    private boolean dataPageV2() {
        String key = "delta.parquet.format.version";
        String version = values.getOrDefault(key, "1.0.0").strip();
        if (version.equals("1.0.0")) {
            return false;
        }
        if (!version.matches("2\\.\\d+\\.\\d+")) {
            throw invalid(key, "1.0.0, or a version 2.MINOR.PATCH such as 2.12.0");
        }
        return true;
    }

    /** The length of the random folder that takes the place of a data file's partition folders, or 0 for none. */
    public int randomPrefixLength() {
        return flag("delta.randomizeFilePrefixes", false) ? integer("delta.randomPrefixLength", 2, 1) : 0;
    }

    /** The most characters of a string that statistics in the log may hold. */
    public int stringPrefixLength() {
        return integer("delta.dataSkippingStringPrefixLength", Integer.MAX_VALUE, 0);
    }

    /** Whether small files are compacted after a write. {@code delta.autoOptimize} is the older name. */
    public boolean autoCompacts() {
        return flag("delta.autoOptimize", false)
                || List.of("true", "auto", "legacy")
                        .contains(lowerCase(values.getOrDefault("delta.autoOptimize.autoCompact", "false")));
    }

    /** How many leading leaf columns get statistics; -1 for all. {@link #statisticsColumns} overrides it. */
    public int indexedColumns() {
        return integer("delta.dataSkippingNumIndexedCols", 32, -1);
    }

    /** The columns that get statistics, as SQL names with commas between them. */
    public @Nullable String statisticsColumns() {
        return values.get("delta.dataSkippingStatsColumns");
    }

    /** {@code none}, {@code name} or {@code id}. */
    public String columnMappingMode() {
        String mode = lowerCase(values.getOrDefault("delta.columnMapping.mode", "none"));
        if (!List.of("none", "name", "id").contains(mode)) {
            throw invalid("delta.columnMapping.mode", "none, name or id");
        }
        return mode;
    }

    /** Commits between checkpoints. A checkpoint lists every file, so by default a large table gets them less often. */
    public int checkpointInterval(long files) {
        return integer("delta.checkpointInterval", files < 1000 ? 10 : 100, 1);
    }

    /** Whether the table sets the interval itself, so that Silt must not adapt it to the table's size. */
    public boolean fixesCheckpointInterval() {
        return values.containsKey("delta.checkpointInterval");
    }

    public Duration logRetention() {
        return interval("delta.logRetentionDuration", Duration.ofDays(30));
    }

    public boolean cleansUpLog() {
        return flag("delta.enableExpiredLogCleanup", true);
    }

    /** How long a removed file is kept for older versions. */
    public Duration deletedFileRetention() {
        return interval("delta.deletedFileRetentionDuration", Duration.ofDays(7));
    }

    /** How long an application id is remembered, or null for ever. */
    public @Nullable Duration transactionRetention() {
        String key = "delta.setTransactionRetentionDuration";
        return values.containsKey(key) ? interval(key, Duration.ZERO) : null;
    }

    public boolean appendOnly() {
        return flag("delta.appendOnly", false);
    }

    /** {@code delta.enableChangeDataCapture} is the older name, and counts where the newer one is absent. */
    public boolean changeDataFeed() {
        String key = "delta.enableChangeDataFeed";
        return flag(values.containsKey(key) ? key : "delta.enableChangeDataCapture", false);
    }

    public boolean deletionVectors() {
        return flag("delta.enableDeletionVectors", false);
    }

    public boolean rowTracking() {
        return flag("delta.enableRowTracking", false);
    }

    public boolean inCommitTimestamps() {
        return flag("delta.enableInCommitTimestamps", false);
    }

    /** The version from which a table with in-commit timestamps has them. */
    public long firstInCommitTimestampVersion() {
        return integer(FIRST_IN_COMMIT_TIMESTAMP_VERSION, 0, 0);
    }

    /** Reads the properties that commits rely on, so that a bad value is refused when it is set. */
    public void validate() {
        targetFileSize();
        indexedColumns();
        stringPrefixLength();
        columnMappingMode();
        checkpointInterval(0);
        logRetention();
        cleansUpLog();
        deletedFileRetention();
        transactionRetention();
        appendOnly();
        changeDataFeed();
        deletionVectors();
        inCommitTimestamps();
        rowTracking();
    }

    /** Reads a boolean property, or returns {@code absent} if it is not set. */
    public boolean flag(String key, boolean absent) {
        String text = values.get(key);
        if (text == null) {
            return absent;
        }
        return switch (lowerCase(text)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(key, "true or false");
        };
    }

    /** Reads an integer property that must be at least {@code least}, or returns {@code absent} if it is not set. */
    public int integer(String key, int absent, int least) {
        String text = values.get(key);
        if (text == null) {
            return absent;
        }
        if (!text.strip().matches("-?\\d{1,10}")
                || Long.parseLong(text.strip()) < least
                || Long.parseLong(text.strip()) > Integer.MAX_VALUE) {
            throw invalid(key, "a whole number of at least " + least);
        }
        return Integer.parseInt(text.strip());
    }

    /** A length of time such as {@code interval 7 days}. */
    public Duration interval(String key, Duration absent) {
        String text = values.get(key);
        if (text == null) {
            return absent;
        }
        String parts = lowerCase(text).replaceFirst("^interval", "");
        Matcher part = Pattern.compile(INTERVAL_PART).matcher(parts);
        double millis = 0;
        int end = -1;
        while (part.find()) {
            millis += Double.parseDouble(part.group(1)) * unitMillis(part.group(2));
            end = part.end();
        }
        if (end != parts.length() || Double.isNaN(millis)) {
            throw invalid(key, "an interval such as \"interval 7 days\", in weeks or smaller units");
        }
        return Duration.ofMillis((long) millis);
    }

    private static double unitMillis(String unit) {
        return switch (unit) {
            case "week" -> 604_800_000;
            case "day" -> 86_400_000;
            case "hour" -> 3_600_000;
            case "minute" -> 60_000;
            case "second" -> 1000;
            case "millisecond" -> 1;
            case "microsecond" -> 1e-3;
            case "nanosecond" -> 1e-6;
            default -> Double.NaN;
        };
    }

    private static String lowerCase(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    private SiltException invalid(String key, String expected) {
        return new InvalidCallException(
                "The table property " + key + " is \"" + values.get(key) + "\", but must be " + expected + ".");
    }
}
