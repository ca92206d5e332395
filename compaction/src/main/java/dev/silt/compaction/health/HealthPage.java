package dev.silt.compaction.health;

import dev.silt.compaction.health.TableHealth.Column;
import dev.silt.compaction.health.TableHealth.SizeClass;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's health as one HTML page. */
final class HealthPage {
    private static final int MOST_PARTITIONS = 10;
    private static final int MAP_SIDE = 1000;
    private static final double THINNEST_TILE = 2;
    private static final double GOLDEN_ANGLE = 137.5;

    private HealthPage() {}

    static String of(TableHealth health) {
        Long rows = health.rows();
        return Html.of(
                        """
                        <!DOCTYPE html>
                        <html lang="en"><meta charset="utf-8">
                        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                        <meta name="viewport" content="width=device-width, initial-scale=1">
                        <title>%1$s</title><style>%2$s</style>
                        <header><h1>%1$s</h1><p>%3$s, version %4$d</p></header>
                        <dl><div><dt>Files<dd>%5$,d</div><div><dt>Size<dd>%6$s</div><div><dt>Rows<dd>%7$s</div>
                        <div><dt>Partitions<dd>%8$,d</div><div><dt>Target file size<dd>%9$s</div></dl>
                        <section><h2>Advice</h2>%10$s</section>
                        <main><section><h2>File ranges</h2>%11$s</section><div>
                        <section><h2>Files read by a filter on one value</h2><table>%12$s</table></section>
                        <section><h2>File sizes</h2><table>%13$s</table></section>%14$s</div></main></html>
                        """,
                        health.location().substring(health.location().lastIndexOf('/') + 1),
                        style(),
                        health.location(),
                        health.version(),
                        health.files(),
                        Figures.size(health.bytes()),
                        rows == null ? "unknown" : Html.of("%,d", rows),
                        health.partitions().size(),
                        Figures.size(health.targetFileSize()),
                        advice(health),
                        map(health.map()),
                        Html.join(health.columns().stream().map(HealthPage::column)),
                        sizes(health),
                        partitions(health))
                .markup();
    }

    private static Html style() {
        try (InputStream style = Objects.requireNonNull(HealthPage.class.getResourceAsStream("page.css"))) {
            return new Html(new String(style.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Html advice(TableHealth health) {
        return health.advice().isEmpty()
                ? Html.of("<p>Nothing to do.</p>")
                : Html.join(health.advice().stream()
                        .map(advice -> Html.of("<p>%s</p><pre>%s</pre>", advice.finding(), advice.command())));
    }

    private static Html column(Column column) {
        String note =
                column.partition() ? "partition" : column.shareWithBounds() == 0 ? "no statistics" : column.type();
        return bar(
                Html.of("%s <small>%s</small>", column.name(), note),
                column.shareRead(),
                Figures.percent(column.shareRead()));
    }

    private static Html sizes(TableHealth health) {
        double most = (double)
                health.sizes().stream().mapToLong(SizeClass::files).max().orElse(1);
        return Html.join(health.sizes().stream()
                .map(size -> bar(size.label(), size.files() / most, Figures.count(size.files(), "file"))));
    }

    private static Html partitions(TableHealth health) {
        if (health.partitions().isEmpty() || health.partitions().get(0).name().isEmpty()) {
            return Html.of("");
        }
        double most = (double) Math.max(1, health.partitions().get(0).bytes());
        return Html.of(
                "<section><h2>Largest partitions</h2><table>%s</table></section>",
                Html.join(health.partitions().stream()
                        .limit(MOST_PARTITIONS)
                        .map(partition -> bar(
                                partition.name(),
                                partition.bytes() / most,
                                Figures.size(partition.bytes()) + ", " + Figures.count(partition.files(), "file")))));
    }

    private static Html bar(Object label, double share, String value) {
        return Html.of(
                "<tr><th>%s<td class=\"bar\"><div><i style=\"width:%.1f%%\"></i></div><td>%s",
                label, 100 * share, value);
    }

    private static Html map(@Nullable RangeMap map) {
        if (map == null) {
            return Html.of("<p>The map needs files with statistics on two columns.</p>");
        }
        List<RangeMap.Tile> tiles = new ArrayList<>(map.tiles());
        // Small tiles are drawn last, so that they can be seen and pointed at.
        tiles.sort(Comparator.comparingDouble(tile -> -length(tile.x()) * length(tile.y())));
        double depth = tiles.stream()
                        .mapToDouble(tile -> length(tile.x()) * length(tile.y()))
                        .sum()
                / MAP_SIDE
                / MAP_SIDE;
        return Html.of(
                """
                <figure>%s<svg viewBox="-2 -2 1004 1004" role="img" aria-label="File ranges" fill-opacity="%.3f">
                %s%s</svg><span></span>%s</figure>
                <p class="note">%s%s%s. Each rectangle is one file; point at it for its ranges. A filter reads the files that
                its line crosses: stripes are a sort, tiles a Z-order, and a pile no order.</p>""",
                axis("up", map.y()),
                Math.max(0.01, 0.5 / Math.max(1, depth)),
                Html.join(IntStream.range(0, tiles.size()).mapToObj(i -> tile(map, tiles.get(i), i))),
                // Files that lie exactly on each other would look like one.
                depth < 2 ? "" : Html.of("<text x=\"500\" y=\"510\">%,.0f files deep, on average</text>", depth),
                axis("across", map.x()),
                Figures.count(tiles.size(), "file"),
                map.partition().isEmpty() ? "" : " of the largest partition, " + map.partition(),
                map.filesLeftOut() == 0 ? "" : Html.of(" (%,d more are not drawn)", map.filesLeftOut()));
    }

    private static Html axis(String direction, RangeMap.Axis axis) {
        return Html.of(
                "<div class=\"axis %s\"><span>%s</span><b>%s</b><span>%s</span></div>",
                direction, axis.least(), axis.column(), axis.greatest());
    }

    private static Html tile(RangeMap map, RangeMap.Tile tile, int number) {
        return Html.of(
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" style=\"--hue:%.0f\">"
                        + "<title>%s (%s)\n%s: %s to %s\n%s: %s to %s</title></rect>",
                MAP_SIDE * tile.x().from(),
                MAP_SIDE * (1 - tile.y().to()),
                length(tile.x()),
                length(tile.y()),
                number * GOLDEN_ANGLE % 360,
                tile.path(),
                Figures.size(tile.bytes()),
                map.x().column(),
                tile.x().least(),
                tile.x().greatest(),
                map.y().column(),
                tile.y().least(),
                tile.y().greatest());
    }

    private static double length(RangeMap.Span span) {
        return Math.max(THINNEST_TILE, MAP_SIDE * (span.to() - span.from()));
    }
}
