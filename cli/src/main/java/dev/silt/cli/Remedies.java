package dev.silt.cli;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the Java calls in the library's error messages as the matching command-line options. */
final class Remedies {
    private static final Map<String, String> OPTIONS = Map.ofEntries(
            Map.entry("Compaction.of", "silt optimize"),
            Map.entry("ParquetInput.of", "silt write"),
            Map.entry("Repair.of", "silt repair"),
            Map.entry("Verify.of", "silt verify"),
            Map.entry("SchemaRegistry.at", "--schema-registry"),
            Map.entry("Topics.matching", "--pattern"),
            Map.entry("ZOrder.of", "--zorder-by"),
            Map.entry("basicAuth", "basic.auth.user.info in the --kafka-file"),
            Map.entry("copyAgain", "--copy-again"),
            Map.entry("dateOrder", "--date-order"),
            Map.entry("deadLetters", "--dead-letters"),
            Map.entry("decimalMark", "--decimal-mark"),
            Map.entry("deleteWhen", "--delete-when"),
            Map.entry("encoding", "--encoding"),
            Map.entry("fillShortRows", "--fill-short-rows"),
            Map.entry("force", "--force"),
            Map.entry("header", "--header"),
            Map.entry("keepTotalRow", "--keep-total-row"),
            Map.entry("mergeSchema", "--merge-schema"),
            Map.entry("missingKeysAreNull", "--missing-keys-are-null"),
            Map.entry("newFields", "--new-fields"),
            Map.entry("newTopic", "--new-topic"),
            Map.entry("on", "--on"),
            Map.entry("overwrite", "--mode overwrite"),
            Map.entry("overwriteSchema", "--overwrite-schema"),
            Map.entry("partitionFolders", "--ignore-partition-folders"),
            Map.entry("replace", "--replace"),
            Map.entry("sameTopic", "--same-topic"),
            Map.entry("schema", "--schema"),
            Map.entry("sequenceBy", "--sequence-by"),
            Map.entry("skipLines", "--skip-lines"),
            Map.entry("skipLostMessages", "--skip-lost"),
            Map.entry("skipTombstones", "--skip-tombstones"),
            Map.entry("startAt", "--start"),
            Map.entry("upsertOn", "--upsert-on"));

    /**
     * Matches a call with at most one simple argument. It matches quoted text too, which is the user's data and is left
     * alone.
     */
    private static final Pattern QUOTE_OR_CALL = Pattern.compile(
            "\"[^\"]*\"|(?<= )(?<call>[A-Za-z.]+)\\((?:Charset\\.forName\\(\"(?<charset>[^\"]*)\"\\)|\"(?<text>[^\"]*)\"|(?<value>[A-Z0-9]+)|\\.\\.\\.|true|false|table|)\\)");

    private Remedies() {}

    /** The message with {@code skipLines(3)} as {@code --skip-lines 3}, and so on. */
    static String forCommand(String message) {
        Matcher found = QUOTE_OR_CALL.matcher(message);
        return found.replaceAll(match -> Matcher.quoteReplacement(option(found)));
    }

    private static String option(Matcher found) {
        String option = found.group("call") == null ? null : OPTIONS.get(found.group("call"));
        if (option == null) {
            return found.group();
        }
        if (found.group("value") != null) {
            return option + " " + found.group("value").toLowerCase(Locale.ROOT);
        }
        String text = found.group("charset") != null ? found.group("charset") : found.group("text");
        return text == null ? option : option + " " + text;
    }
}
