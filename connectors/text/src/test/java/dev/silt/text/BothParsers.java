package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.silt.columnar.task.Resources;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;

/** Asserts that any text which Silt's byte parser takes gives the same cells in FastCSV or Jackson. */
public final class BothParsers {
    private BothParsers() {}

    /** Returns false if the byte parser left the text to FastCSV. */
    public static boolean compareCsv(byte[] text, List<String> header, boolean fillShortRows) {
        return compare(text, options(TextFormat.CSV, ',', header, fillShortRows), null);
    }

    /** Returns false if the byte parser left the text to Jackson. {@code table} may be null. */
    public static boolean compareJson(byte[] text, StructType table) {
        return compare(text, options(TextFormat.JSON, null, null, false), table);
    }

    private static TextOptions options(TextFormat format, Character delimiter, List<String> header, boolean fill) {
        return new TextOptions(
                format, StandardCharsets.UTF_8, delimiter, null, null, null, header, false, fill, false, Set.of());
    }

    private static boolean compare(byte[] bytes, TextOptions options, StructType table) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        TextFile input = TextFile.of(new ByteArrayInputStream(bytes), "a");
        Chunk chunk = new Chunk();
        try (Resources resources = Resources.defaults();
                SourceFile file = new SourceFile(input, options, resources);
                Chunks chunks = new Chunks(List.of(file))) {
            if (!chunks.next(chunk)) {
                return false;
            }
            chunk.requireValid();
            Cells fast = new Cells(chunk, table);
            if (!chunk.parser().split(chunk, fast)) {
                return false;
            }
            Cells library = new Cells(chunk, table);
            assertThatCode(() -> chunk.parser().parse(chunk, library)).as(text).doesNotThrowAnyException();
            assertThat(describe(fast)).as(text).isEqualTo(describe(library));
            return true;
        }
    }

    private static String describe(Cells cells) {
        StringBuilder text = new StringBuilder(cells.name + cells.overflowed + "(");
        for (int i = 0; i < cells.size; i++) {
            int tag = cells.tag(i);
            assertThat(cells.hasAny(1 << tag)).isTrue();
            Object value = switch (tag) {
                case Cell.VARIANT -> VariantCells.toVector(cells).get(i);
                case Cell.OBJECT, Cell.ARRAY -> Cell.start(cells.cells[i]);
                default -> cells.text(i);
            };
            text.append(tag).append(value).append(';');
        }
        cells.fields().forEach(field -> text.append(describe(field)));
        return text + (cells.hasElements() ? describe(cells.elements()) : "") + ")";
    }
}
