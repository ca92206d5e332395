package dev.silt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Draws the README's chart from the benchmarks page: the first run, with the warm figures beside it. */
public final class Chart {
    static final String FIRST_RUN = "### First run";
    static final String WARM_ON = "### Warm on ";
    static final String FASTEST_PEER = "Fastest peer";
    static final String SPEED = "Against the fastest";

    // A warm write starts from columns in memory, and is the nearest job to the first run's write of a Parquet file.
    private static final Map<String, String> WARM_NAMES = Map.of("Parquet", "Append");
    private static final int WIDTH = 870;
    private static final int WARM_COLUMN = 110;
    private static final int TOP = 44;
    private static final int ROW = 46;
    private static final int BAR = 16;
    private static final int BARS_START = 170;
    private static final int LONGEST_BAR = 280;

    // The background is the page's, so these are mid-tones that stand out on both white and black.
    private static final String BLUE = "#2f7de1";
    private static final String GREY = "#747d88";

    record Row(String job, double silt, String peer, double peerSeconds, double speed, double warmSpeed) {}

    /** The cells of a section's first table, starting with its titles. */
    private record Table(String heading, List<List<String>> lines) {
        static Table under(String heading, String page) {
            List<List<String>> lines = page.lines()
                    .dropWhile(line -> !line.equals(heading))
                    .skip(1)
                    .takeWhile(line -> !line.startsWith("#"))
                    .dropWhile(line -> !line.startsWith("|"))
                    .takeWhile(line -> line.startsWith("|"))
                    .map(line -> Stream.of(line.substring(1).split("\\|", -1))
                            .map(String::strip)
                            .toList())
                    .toList();
            if (lines.isEmpty()) {
                throw new IllegalArgumentException("The page has no table under \"" + heading + "\".");
            }
            return new Table(heading, lines);
        }

        List<String> jobs() {
            return lines.stream().skip(2).map(line -> line.get(0)).toList();
        }

        String cell(String job, String title) {
            int column = lines.get(0).indexOf(title);
            return lines.stream()
                    .filter(line -> column >= 0 && line.get(0).equals(job))
                    .map(line -> line.get(column))
                    .filter(cell -> !cell.isEmpty())
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "The table under \"" + heading + "\" has no \"" + title + "\" for " + job + "."));
        }
    }

    private Chart() {}

    /** Takes the page and the file to write. */
    public static void main(String[] arguments) throws IOException {
        Files.writeString(Path.of(arguments[1]), draw(rows(Files.readString(Path.of(arguments[0])))));
    }

    /** Each job of the first-run table beside its fastest peer, with its speed from the warm table of iot. */
    static List<Row> rows(String page) {
        Table first = Table.under(FIRST_RUN, page);
        Table warm = Table.under(WARM_ON + "iot", page);
        List<Row> rows = new ArrayList<>();
        for (String job : first.jobs()) {
            String peer = first.cell(job, FASTEST_PEER);
            rows.add(new Row(
                    job,
                    number(first.cell(job, "Silt")),
                    peer.substring(peer.indexOf('(') + 1, peer.length() - 1),
                    number(peer),
                    number(first.cell(job, SPEED)),
                    number(warm.cell(WARM_NAMES.getOrDefault(job, job), SPEED))));
        }
        return rows;
    }

    /** The number at the start of a cell such as {@code 2.1x} or {@code 3.05 (DuckDB)}. */
    private static double number(String cell) {
        return Double.parseDouble(cell.replaceFirst("[x ].*", ""));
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
        svg.append("<title>Seconds that Silt and the fastest peer take on the first run of each job</title>\n");
        svg.append(String.format(
                Locale.ROOT,
                "<text x='%d' y='20'>A new process beside the fastest peer, each job to its own scale</text>\n",
                BARS_START));
        svg.append(columnTitle(WIDTH - WARM_COLUMN, "First run"));
        svg.append(columnTitle(WIDTH - 4, "Warm, IoT data"));
        int y = TOP;
        for (Row row : rows) {
            double slower = Math.max(row.silt(), row.peerSeconds());
            svg.append(String.format(
                    Locale.ROOT,
                    "<text x='%d' y='%d' text-anchor='end' font-weight='bold'>%s</text>\n",
                    BARS_START - 12,
                    y + BAR + 6,
                    row.job()));
            svg.append(bar(y, "Silt", row.silt(), slower, BLUE));
            svg.append(bar(y + BAR + 2, row.peer(), row.peerSeconds(), slower, GREY));
            svg.append(speed(WIDTH - WARM_COLUMN, y, row.speed(), "font-size='18' font-weight='bold'"));
            svg.append(speed(WIDTH - 4, y, row.warmSpeed(), "font-size='16'"));
            y += ROW;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String columnTitle(int end, String title) {
        return String.format(Locale.ROOT, "<text x='%d' y='20' text-anchor='end'>%s</text>\n", end, title);
    }

    private static String speed(int end, int y, double speed, String font) {
        return String.format(
                Locale.ROOT,
                "<text x='%d' y='%d' text-anchor='end' %s fill='%s'>%s&#215;</text>\n",
                end,
                y + BAR + 7,
                font,
                speed >= 1 ? BLUE : GREY,
                digits(speed, 2));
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
