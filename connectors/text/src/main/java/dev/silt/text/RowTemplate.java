package dev.silt.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of JSON with its values cut out. Programs write line after line with the same keys, and comparing all that
 * stands between two values at once takes a third of the time of parsing it. Jackson finds the template in the first
 * row, and takes over at the first line that differs or has an escape, so every error is Jackson's.
 */
final class RowTemplate {
    private static final int LONGEST_LINE = 1 << 14;
    private static final char[] NULL = "null".toCharArray();
    private static final char[] TRUE = "true".toCharArray();
    private static final char[] FALSE = "false".toCharArray();

    /** The text before each value, and lastly that after them all. */
    private final char[][] between;

    private final Cells[] columns;
    private final Cells[] objects;
    private final Cells rows;
    private final int[] ends;
    private char[] line = new char[0];

    private RowTemplate(Cells rows, List<char[]> between, List<Cells> columns, List<Cells> objects) {
        this.rows = rows;
        this.between = between.toArray(new char[0][]);
        this.columns = columns.toArray(new Cells[0]);
        this.objects = objects.toArray(new Cells[0]);
        this.ends = new int[columns.size()];
    }

    /** From the text of the one row that {@code rows} holds. Null unless it is a line of objects and single values. */
    static @Nullable RowTemplate of(String row, Cells rows) throws IOException {
        if (row.length() > LONGEST_LINE || row.indexOf('\n') >= 0 || row.indexOf('\r') >= 0) {
            return null;
        }
        List<char[]> between = new ArrayList<>();
        List<Cells> columns = new ArrayList<>();
        List<Cells> objects = new ArrayList<>();
        Deque<Cells> open = new ArrayDeque<>(List.of(rows));
        int from = 0;
        try (JsonParser parser = JsonCells.parser(row)) {
            parser.nextToken();
            while (!open.isEmpty()) {
                String key = parser.nextFieldName();
                if (key == null) {
                    open.pop();
                    continue;
                }
                Cells field = open.getFirst().fields().get(Shape.key(key));
                JsonToken token = parser.nextToken();
                if (field == null || open.getFirst().overflowed) {
                    return null;
                } else if (token == JsonToken.START_OBJECT && field.tags[0] == Cells.OBJECT) {
                    objects.add(field);
                    open.push(field);
                } else if (token.isScalarValue() && !field.nested) {
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    parser.finishToken();
                    between.add(row.substring(from, start).toCharArray());
                    columns.add(field);
                    from = (int) parser.currentLocation().getCharOffset();
                } else {
                    return null;
                }
            }
        }
        between.add(row.substring(from).toCharArray());
        return new RowTemplate(rows, between, columns, objects);
    }

    /** Adds the lines that fit, from the line break at {@code from} on, and returns where the last of them ends. */
    int addRows(String text, int from) {
        int at = from;
        while (true) {
            int start = at + (text.startsWith("\r\n", at) ? 2 : 1);
            int end = start < text.length() && text.charAt(start - 1) == '\n' ? text.indexOf('\n', start) : -1;
            end -= end > start && text.charAt(end - 1) == '\r' ? 1 : 0;
            if (end < 0 || end - start > LONGEST_LINE) {
                return at;
            }
            if (line.length <= end - start) {
                line = new char[2 * (end - start) + 1];
            }
            text.getChars(start, end, line, 0);
            // No value goes on over this, so the loops need not watch for the end.
            line[end - start] = '\n';
            if (!fits(end - start)) {
                return at;
            }
            addRow();
            at = end;
        }
    }

    private boolean fits(int length) {
        int at = 0;
        for (int i = 0; i < ends.length && at >= 0; i++) {
            at = after(between[i], at, length);
            at = at < 0 ? at : afterValue(at, length);
            ends[i] = at;
        }
        return at >= 0 && after(between[ends.length], at, length) == length;
    }

    private void addRow() {
        rows.addRow(rows.size);
        for (Cells object : objects) {
            object.add(Cells.OBJECT);
        }
        for (int i = 0, at = 0; i < ends.length; at = ends[i++]) {
            int start = at + between[i].length;
            if (line[start] == 'n') {
                columns[i].add(Cells.NULL);
            } else {
                int quote = line[start] == '"' ? 1 : 0;
                columns[i].addText(
                        quote == 1 ? Cells.STRING : Cells.BARE, line, start + quote, ends[i] - start - 2 * quote);
            }
        }
    }

    // Each of the following gives -1 if the line has something else at that place.

    private int after(char[] expected, int at, int length) {
        int end = at + expected.length;
        return end <= length && Arrays.equals(line, at, end, expected, 0, expected.length) ? end : -1;
    }

    private int afterValue(int at, int length) {
        char first = line[at];
        if (first == '"') {
            int end = at + 1;
            while (line[end] != '"' && line[end] != '\\' && line[end] >= ' ') {
                end++;
            }
            return line[end] == '"' ? end + 1 : -1;
        }
        return first > '9' ? after(first == 'n' ? NULL : first == 't' ? TRUE : FALSE, at, length) : afterNumber(at);
    }

    private int afterNumber(int at) {
        int first = line[at] == '-' ? at + 1 : at;
        int end = line[first] == '0' ? first + 1 : afterDigits(first);
        if (end >= 0 && line[end] == '.') {
            end = afterDigits(end + 1);
        }
        if (end >= 0 && (line[end] == 'e' || line[end] == 'E')) {
            end = afterDigits(line[end + 1] == '-' || line[end + 1] == '+' ? end + 2 : end + 1);
        }
        return end;
    }

    private int afterDigits(int at) {
        int end = at;
        while ((char) (line[end] - '0') <= 9) {
            end++;
        }
        return end > at ? end : -1;
    }
}
