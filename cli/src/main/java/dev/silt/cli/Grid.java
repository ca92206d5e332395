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

    private final Consumer<String> out;
    private final boolean[] rightAligned;
    private final int[] widths;
    private final List<List<String>> waiting = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private boolean measured;

    Grid(List<String> header, boolean[] rightAligned, Consumer<String> out) {
        this.out = out;
        this.rightAligned = rightAligned;
        this.widths = new int[header.size()];
        add(header);
    }

    void add(List<String> cells) {
        List<String> row = cells.stream().map(Printable::line).toList();
        if (measured) {
            append(row);
        } else {
            waiting.add(row);
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, Printable.width(row.get(i))));
            }
        }
        if (waiting.size() > MEASURED_ROWS || text.length() > FLUSH_CHARS) {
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
            String padding = " ".repeat(Math.max(0, widths[i] - Printable.width(row.get(i))));
            boolean last = i == widths.length - 1;
            text.append(rightAligned[i] ? padding : "").append(row.get(i));
            text.append(rightAligned[i] || last ? "" : padding).append(last ? "\n" : "  ");
        }
    }
}
