package dev.silt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Draws the README's chart from the iot table of the benchmarks page. */
public final class Chart {
    private static final List<String> JOBS =
            List.of("Append", "Sorted write", "Scan", "CSV", "JSON Lines", "Compact", "Z-order", "Upsert");
    private static final List<String> PEERS = List.of("DuckDB", "delta-rs", "Spark", "Kernel");
    private static final int WIDTH = 740;
    private static final int TOP = 44;
    private static final int ROW = 46;
    private static final int BAR = 16;
    private static final int BARS_START = 124;
    private static final int LONGEST_BAR = 400;

    // The background is the page's, so these are mid-tones that stand out on both white and black.
    private static final String BLUE = "#2f7de1";
    private static final String GREY = "#747d88";

    record Row(String job, double silt, String peer, double peerSeconds) {}

    private Chart() {}

    /** Takes the page and the file to write. */
    public static void main(String[] arguments) throws IOException {
        Files.writeString(Path.of(arguments[1]), draw(rows(Files.readString(Path.of(arguments[0])), JOBS)));
    }

    /** Each job beside its fastest peer, from the first table under the heading iot. */
    static List<Row> rows(String page, List<String> jobs) {
        List<List<String>> table = page.lines()
                .dropWhile(line -> !line.equals("### iot"))
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> Stream.of(line.substring(1).split("\\|"))
                        .map(String::strip)
                        .toList())
                .toList();
        List<Row> rows = new ArrayList<>();
        for (String job : jobs) {
            List<String> cells = table.stream()
                    .filter(line -> line.get(0).equals(job))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("The iot table has no row " + job + "."));
            Function<String, String> cell = engine -> cells.get(table.get(0).indexOf(engine));
            rows.add(PEERS.stream()
                    .filter(peer -> !cell.apply(peer).isEmpty())
                    .map(peer -> new Row(
                            job, Double.parseDouble(cell.apply("Silt")), peer, Double.parseDouble(cell.apply(peer))))
                    .min(Comparator.comparingDouble(Row::peerSeconds))
                    .orElseThrow(() -> new IllegalArgumentException("No peer has a time for " + job + ".")));
        }
        return rows;
    }

    static String draw(List<Row> rows) {
        int height = TOP + rows.size() * ROW;
        StringBuilder svg = new StringBuilder(String.format(
                Locale.ROOT,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' role='img'"
                        + " font-family='Helvetica, Arial, sans-serif' font-size='14' fill='%s'>\n",
                WIDTH,
                height,
                GREY));
        svg.append("<title>Seconds that Silt and the fastest peer take for each job</title>\n");
        svg.append(String.format(
                Locale.ROOT,
                "<text x='%d' y='20'>Time beside the fastest peer, each job to its own scale</text>\n",
                BARS_START));
        svg.append(
                String.format(Locale.ROOT, "<text x='%d' y='20' text-anchor='end'>Silt's speed</text>\n", WIDTH - 4));
        int y = TOP;
        for (Row row : rows) {
            double slower = Math.max(row.silt(), row.peerSeconds());
            double speed = row.peerSeconds() / row.silt();
            svg.append(String.format(
                    Locale.ROOT,
                    "<text x='%d' y='%d' text-anchor='end' font-weight='bold'>%s</text>\n",
                    BARS_START - 12,
                    y + BAR + 6,
                    row.job()));
            svg.append(bar(y, "Silt", row.silt(), slower, BLUE));
            svg.append(bar(y + BAR + 2, row.peer(), row.peerSeconds(), slower, GREY));
            svg.append(String.format(
                    Locale.ROOT,
                    "<text x='%d' y='%d' text-anchor='end' font-size='18' font-weight='bold' fill='%s'>%s&#215;</text>\n",
                    WIDTH - 4,
                    y + BAR + 7,
                    speed >= 1 ? BLUE : GREY,
                    digits(speed, 2)));
            y += ROW;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(int y, String engine, double seconds, double slower, String colour) {
        long length = Math.round(LONGEST_BAR * seconds / slower);
        return String.format(
                        Locale.ROOT,
                        "<rect x='%d' y='%d' width='%d' height='%d' rx='2' fill='%s'/>\n",
                        BARS_START,
                        y,
                        length,
                        BAR,
                        colour)
                + String.format(
                        Locale.ROOT,
                        "<text x='%d' y='%d' fill='%s'>%s %s s</text>\n",
                        BARS_START + length + 8,
                        y + BAR - 3,
                        colour,
                        engine,
                        digits(seconds, 3));
    }

    private static String digits(double number, int count) {
        return String.format(Locale.ROOT, "%." + count + "g", number);
    }
}
