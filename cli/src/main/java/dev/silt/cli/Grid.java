package dev.silt.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Prints rows in aligned columns. The first rows set the widths, so that the rest can stream. */
final class Grid {
    private static final int MEASURED_ROWS = 1000;
    private static final int WIDEST_PADDING = 60;
    private static final int FLUSH_CHARS = 1 << 16;
    private static final int MEASURED_CHARS = 1 << 21;

    private final Consumer<String> out;
    private final boolean[] rightAligned;
    private final int[] widths;
    private final List<List<String>> waiting = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private long waitingChars;
    private boolean measured;

    Grid(List<String> header, boolean[] rightAligned, Consumer<String> out) {
        this.out = out;
        this.rightAligned = rightAligned;
        this.widths = new int[header.size()];
        add(header);
    }

    void add(List<String> cells) {
        List<String> row = cells.stream()
                .map(cell -> isLong(cell) ? cell : Printable.line(cell))
                .toList();
        if (measured) {
            append(row);
        } else {
            waiting.add(row);
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, width(row.get(i))));
                waitingChars += row.get(i).length();
            }
        }
        if (waiting.size() > MEASURED_ROWS
                || (!measured && waitingChars > MEASURED_CHARS)
                || text.length() > FLUSH_CHARS) {
            flush();
        }
    }

    void flush() {
        if (!measured) {
            measured = true;
            waiting.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
            waiting.forEach(this::append);
            waiting.clear();
        }
        out.accept(text.toString());
        text.setLength(0);
    }

    private void append(List<String> row) {
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - width(row.get(i))));
            boolean last = i == widths.length - 1;
            text.append(rightAligned[i] ? padding : "");
            if (isLong(row.get(i))) {
                printLong(row.get(i));
            } else {
                text.append(row.get(i));
            }
            text.append(rightAligned[i] || last ? "" : padding).append(last ? "\n" : "  ");
        }
    }

    /** Whether a cell is so long that it is escaped and printed in pieces, to avoid a copy of all of it. */
    private static boolean isLong(String cell) {
        return cell.length() > FLUSH_CHARS;
    }

    private static int width(String cell) {
        return isLong(cell) ? WIDEST_PADDING : Printable.width(cell);
    }

    private void printLong(String cell) {
        for (int from = 0, to; from < cell.length(); from = to) {
            to = Math.min(cell.length(), from + FLUSH_CHARS);
            to += to < cell.length() && Character.isLowSurrogate(cell.charAt(to)) ? 1 : 0;
            out.accept(text.append(Printable.line(cell.substring(from, to))).toString());
            text.setLength(0);
        }
    }
}
