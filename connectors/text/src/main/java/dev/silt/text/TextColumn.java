package dev.silt.text;

import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a column's cells into a vector of strings. */
final class TextColumn {
    private static final int SHORT_BYTES = 2 * Long.BYTES;

    private TextColumn() {}

    /** Throws {@link BadRowException} if the text is not valid UTF-8. */
    static Vector of(Cells cells, DataType type) {
        if (!cells.isText) {
            Inference.surveyOwn(cells);
            if (cells.hasAny(1 << Cell.OBJECT | 1 << Cell.ARRAY)) {
                return withNested(cells, type);
            }
        }
        int[] offsets = new int[cells.size + 1];
        measureAll(cells.cells, cells.size, offsets);
        byte[] data = new byte[offsets[cells.size] + SHORT_BYTES];
        long[] validity = cells.withTags(Cells.TEXT_TAGS);
        copyAll(cells.chunk.text, cells.cells, validity, offsets, data);
        if (!Utf8.areValid(data, offsets, cells.size)) {
            cells.chunk.requireValid();
        }
        return new BytesVector(type, cells.size, offsets, data, validity);
    }

    private static void measureAll(long[] cells, int size, int[] offsets) {
        for (int from = 0; from < size; from += BulkValueParser.BLOCK) {
            measure(cells, from, Math.min(size, from + BulkValueParser.BLOCK), offsets);
        }
    }

    private static void measure(long[] cells, int from, int to, int[] offsets) {
        int end = offsets[from];
        for (int i = from; i < to; i++) {
            end += Cell.length(cells[i]);
            offsets[i + 1] = end;
        }
    }

    private static void copyAll(byte[] text, long[] cells, long[] wanted, int[] offsets, byte[] data) {
        for (int word = 0; word < wanted.length; word++) {
            copy(text, cells, word * Long.SIZE, wanted[word], offsets, data);
        }
    }

    private static void copy(byte[] text, long[] cells, int base, long wanted, int[] offsets, byte[] data) {
        for (long bits = wanted; bits != 0; bits &= bits - 1) {
            int index = base + Long.numberOfTrailingZeros(bits);
            int start = Cell.start(cells[index]);
            int length = Cell.length(cells[index]);
            int at = offsets[index];
            if (length <= SHORT_BYTES) {
                // Copy 16 bytes whatever the length. The next value overwrites the excess.
                Words.set(data, at, Words.get(text, start));
                Words.set(data, at + Long.BYTES, Words.get(text, start + Long.BYTES));
            } else {
                System.arraycopy(text, start, data, at, length);
            }
        }
    }

    /**
     * Handles a string column in which objects or arrays were split into cells while it might still have been nested.
     * Only empty objects can be turned back into text, so anything else requests a second parse.
     */
    private static Vector withNested(Cells cells, DataType type) {
        if (InferredColumn.isAlwaysText(cells.seen) || !cells.fields().isEmpty() || cells.hasElements()) {
            cells.root().needsReparse = true;
            cells.root().hasNewTypeInfo = true;
        }
        List<@Nullable String> values = new ArrayList<>();
        for (int i = 0; i < cells.size; i++) {
            values.add(cells.tag(i) == Cell.NULL ? null : cells.tag(i) == Cell.OBJECT ? "{}" : cells.text(i));
        }
        return Vector.of(type, values);
    }
}
