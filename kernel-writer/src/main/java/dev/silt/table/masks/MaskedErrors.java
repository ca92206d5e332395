package dev.silt.table.masks;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.log.TableState;
import dev.silt.table.schema.MaskedColumns;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Removes input values from the errors of a masked table. Personal data can turn up in any column, or as a column name
 * in a file without a header. So an error about the input is rebuilt from fixed phrases, and its cause is dropped.
 */
public final class MaskedErrors {
    static final String NOT_TEXT = "a masked column needs text or whole numbers, and the input has another type";
    static final String OTHER_SHAPE = "a column with masked fields has another shape in the input than in the table";
    private static final String NOT_SHOWN = " (values are not shown, since the table has masks)";

    /** Pairs of a phrase to look for in a message and the safe text that replaces the message. The first match wins. */
    private static final List<Map.Entry<String, String>> PROBLEMS = List.of(
            Map.entry(NOT_TEXT, NOT_TEXT),
            Map.entry(OTHER_SHAPE, OTHER_SHAPE),
            Map.entry(
                    "mergeSchema()",
                    "the input has a column that the table lacks. Leave it out, or add it with mergeSchema()"),
            Map.entry("no such field", "the table has no such field"),
            Map.entry("NOT NULL", "a column that is NOT NULL has no value"),
            Map.entry("null cannot", "a key or a sequence is null"),
            Map.entry("More than one", "more than one row has the same key"),
            Map.entry("replace-where", "a row does not meet the replace-where condition"),
            Map.entry("constraint", "a row breaks a constraint"),
            Map.entry("missingKeysAreNull()", "a row leaves out a key. To store null there, use missingKeysAreNull()"),
            Map.entry("dateOrder(", "the order of day and month is unclear. Give it with dateOrder(...)"),
            Map.entry("decimalMark(", "the decimal mark is unclear. Give it with decimalMark(...)"),
            Map.entry("encoding(", "the text is in another encoding. Give it with encoding(...)"),
            Map.entry("fillShortRows(", "a row has too few fields. To take the others as null, use fillShortRows()"),
            Map.entry("keepTotalRow(", "the last row looks like a total. Remove it, or use keepTotalRow()"),
            Map.entry(
                    "skipLines(",
                    "the header is missing or unclear. Name the columns with header(...), or pass the lines above it with skipLines(...)"),
            Map.entry("header(", "the header is missing or wrong. Name the columns with header(...)"),
            Map.entry("-Xmx", "a row or value is too large for Java's heap. Raise that with -Xmx"),
            Map.entry("memory budget", "the rows are too large for the memory budget"),
            Map.entry("partitions", "the rows fall into too many partitions. Partition by a column with fewer values"),
            Map.entry("is too long for", "a value, once masked, is too long for its CHAR or VARCHAR column"),
            Map.entry(" is not a", "a value does not have its column's type"),
            Map.entry("but the table has", "a value does not have its column's type"),
            Map.entry("does not fit", "a value does not fit its column's type"));

    /** A list of names, or text in either kind of quotes. A name from the input may hold brackets and quotes itself. */
    private static final Pattern QUOTED = Pattern.compile("(?s)\\[.*]|\"[^\"]*\"|(?<![\\p{L}\\p{N}])'.*'");

    private MaskedErrors() {}

    /** Whether a table has masks, or an operation has asked to mask some of its columns. */
    public static boolean applies(@Nullable TableState table, Collection<String> asked) {
        return !asked.isEmpty() || (table != null && MaskedColumns.any(table.metadata()));
    }

    /** The failure as it may be shown: itself, unless the table has masks or the operation asked for some. */
    public static SiltException hide(SiltException failure, @Nullable TableState table, Collection<String> asked) {
        if (!applies(table, asked)) {
            return failure;
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(asked);
        if (table != null) {
            MaskedColumns.allFields(table.schema()).keySet().forEach(path -> names.add(path.toString()));
        }
        SiltException shown = withoutValues(failure, names);
        shown.setStackTrace(failure.getStackTrace());
        return shown;
    }

    /** The safe replacement for a message about bad input, as a sentence without its full stop. */
    private static String problem(String message) {
        for (Map.Entry<String, String> known : PROBLEMS) {
            if (message.contains(known.getKey()) || message.contains(known.getValue())) {
                return known.getValue() + NOT_SHOWN;
            }
        }
        return "the input cannot be read, or a value cannot be computed or stored" + NOT_SHOWN;
    }

    private static SiltException withoutValues(SiltException failure, Set<String> names) {
        String message = failure.getMessage();
        if (failure instanceof BadRowException row) {
            String column = row.column();
            return new BadRowException(
                    row.place(), column != null && names.contains(column) ? column : null, problem(row.problem()));
        } else if (failure instanceof BadInputException) {
            return new BadInputException("The rows were refused: " + problem(message) + ".");
        } else if (failure instanceof InvalidCallException) {
            return new InvalidCallException(QUOTED.matcher(message).replaceAll(quoted -> {
                String text = quoted.group();
                boolean known = names.contains(text.substring(1, text.length() - 1));
                return Matcher.quoteReplacement(known ? text : text.charAt(0) + "..." + text.charAt(text.length() - 1));
            }));
        }
        return failure;
    }
}
