package dev.silt.text;

import com.fasterxml.jackson.core.JsonParser;
import dev.silt.columnar.BadInputException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.variant.VariantJson;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.VariantType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Converts the cells of a VARIANT column. JSON input is encoded while parsing, and CSV fields in {@link #toVector}. */
final class VariantCells {
    private VariantCells() {}

    /** Adds the value that the parser is at. */
    static void add(Cells cells, JsonParser parser) throws IOException {
        byte[] variant;
        try {
            variant = VariantJson.read(parser, VariantJson.Rules.STRICT);
        } catch (BadInputException e) {
            throw new BadValue(cells, ValueText.asClause(e));
        }
        int start = cells.chunk.used;
        cells.chunk.append(variant, 0, variant.length);
        cells.add(Cell.of(Cell.VARIANT, start, variant.length));
    }

    static Vector toVector(Cells cells) {
        int bytes = 0;
        for (int i = 0; i < cells.size; i++) {
            bytes += Cell.length(cells.cells[i]);
        }
        if (cells.hasAny(Cells.TEXT_TAGS)) {
            cells.chunk.requireValid();
        }
        BytesBuilder variants = new BytesBuilder(VariantType.VARIANT, cells.size, bytes);
        for (int i = 0; i < cells.size; i++) {
            long cell = cells.cells[i];
            if (Cell.tag(cell) == Cell.VARIANT) {
                variants.append(cells.chunk.text, Cell.start(cell), Cell.length(cell));
            } else {
                variants.appendObject(Cell.tag(cell) == Cell.NULL ? null : parse(cells, i));
            }
        }
        return variants.build();
    }

    /**
     * Parses a CSV field as JSON. The text {@code null} is a variant null, and words such as {@code NA} are SQL NULL.
     */
    private static @Nullable Variant parse(Cells cells, int index) {
        String text = cells.text(index);
        if (!text.strip().equals("null") && ValueReader.of(text, Spelling.PLAIN) == ValueKinds.NULL_WORD) {
            return null;
        }
        try {
            return Variant.parse(text);
        } catch (BadInputException e) {
            throw cells.error(index, Cells.quoted(text) + " is not a VARIANT in JSON: " + ValueText.asClause(e));
        }
    }
}
