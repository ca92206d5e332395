package dev.silt.columnar.parquet.write;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.encoding.HybridEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.schema.LeafColumn.Step;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits rows into one leaf column's repetition levels, definition levels and values, a page at a time. */
final class Shredder {
    /** Marks a level that has ended at a null or an empty list, and so has no value. */
    private static final int ENDED = -1;

    private final LeafColumn column;
    private final int maxRepetition;
    private final int maxDefinition;

    /** The definition levels of a flat column with one optional step are its validity bits. */
    private final boolean levelsAreBits;

    private final Scratch scratch;
    private int levels;
    private int values;
    private int filled;

    /** The definition level of all rows of a constant page, or -1. */
    private int constantLevel = -1;

    /**
     * The non-null values that some rows have in the leaf column.
     *
     * @param rows their rows in {@code vector}, or null if they are the {@code count} rows from {@code first}
     */
    record Piece(Vector vector, int first, int @Nullable [] rows, int count) {}

    Shredder(LeafColumn column, Scratch scratch) {
        this.column = column;
        this.maxRepetition = column.maxRepetition();
        this.maxDefinition = column.maxDefinition();
        this.levelsAreBits = maxDefinition == 1 && maxRepetition == 0;
        this.scratch = scratch;
    }

    void startPage() {
        levels = 0;
        values = 0;
        filled = 0;
        constantLevel = -1;
    }

    /** Returns the page's number of levels: one for each value, null and empty list. */
    int levels() {
        return levels;
    }

    int nulls() {
        return levels - values;
    }

    /** Adds the levels of some of a batch's rows to the page. The piece is valid until the next call. */
    Piece shred(Vector batch, int from, int to) {
        Piece piece = maxRepetition == 0 ? flat(batch, from, to) : repeated(batch, from, to);
        values += piece.count();
        return piece;
    }

    /**
     * If this column is constant in {@code rows}, fills an empty page with their levels, with no work for each row.
     *
     * @return the constant vector, which for a null is that of the outermost null field; or null, with the page
     *     left empty, if the column is not constant
     */
    @Nullable
    Vector shredConstant(RowSpan rows) {
        Vector shared = null;
        int level = 0;
        for (Slice slice : rows.slices()) {
            Vector vector = slice.vector();
            int defined = 0;
            for (Step step : column.steps()) {
                if (step.repeated()) {
                    return null;
                }
                vector = ((StructVector) vector).field(step.field());
                if (vector.isAllNull() && step.optional()) {
                    break;
                } else if (vector.validity() != null) {
                    return null;
                }
                defined += step.optional() ? 1 : 0;
            }
            if (!vector.isConstant() || (shared != null && (defined != level || !shared.isSameConstant(vector)))) {
                return null;
            }
            shared = vector;
            level = defined;
        }
        if (shared != null) {
            constantLevel = level;
            levels = rows.rows();
            values = shared.isAllNull() ? 0 : levels;
        }
        return shared;
    }

    /**
     * Writes the repetition and then the definition levels, each with a length prefix. Returns the end offset of each.
     */
    int[] writeLevels(ByteSink out) {
        if (maxRepetition > 0) {
            int lengthAt = startLevels(out);
            if (constantLevel >= 0) {
                HybridEncoder.run(0, levels, HybridEncoder.width(maxRepetition), out);
            } else {
                HybridEncoder.encode(scratch.repetitions.get(levels), levels, HybridEncoder.width(maxRepetition), out);
            }
            endLevels(lengthAt, out);
        }
        int repetitionsEnd = out.size();
        if (maxDefinition > 0) {
            int lengthAt = startLevels(out);
            if (nulls() == 0 || constantLevel >= 0) {
                HybridEncoder.run(
                        nulls() == 0 ? maxDefinition : constantLevel, levels, HybridEncoder.width(maxDefinition), out);
            } else if (levelsAreBits) {
                HybridEncoder.encodeBits(validity(levels), levels, out);
            } else {
                HybridEncoder.encode(definitions(levels), levels, HybridEncoder.width(maxDefinition), out);
            }
            endLevels(lengthAt, out);
        }
        return new int[] {repetitionsEnd, out.size()};
    }

    private static int startLevels(ByteSink out) {
        out.writeFixed(0, Integer.BYTES);
        return out.size() - Integer.BYTES;
    }

    private static void endLevels(int lengthAt, ByteSink out) {
        ByteBuffer.wrap(out.array())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(lengthAt, out.size() - lengthAt - Integer.BYTES);
    }

    /**
     * Shreds a column outside any list. A field is null wherever its struct is, so a row's definition level is the
     * maximum minus the number of null optional fields on the path.
     */
    private Piece flat(Vector batch, int from, int to) {
        Vector vector = batch;
        int present = to - from;
        for (Step step : column.steps()) {
            vector = ((StructVector) vector).field(step.field());
            long[] validity = vector.validity();
            if (validity != null) {
                int valid = Bits.count(validity, from, to);
                if (step.optional() && levelsAreBits) {
                    Bits.clearUnset(validity, from, to, validity(levels + to - from), levels);
                } else if (step.optional()) {
                    lowerAtNulls(validity, from, to, definitions(levels + to - from), levels - from);
                } else if (valid < present) {
                    throw nullInRequiredField();
                }
                present = valid;
            }
        }
        levels += to - from;
        long[] validity = vector.validity();
        return new Piece(
                vector, from, validity == null || present == to - from ? null : validRows(validity, from, to), present);
    }

    /** The first {@code count} definition levels. Those of a flat column are filled in only once it has a null. */
    private int[] definitions(int count) {
        int[] definitions = scratch.definitions.get(count);
        if (maxRepetition == 0) {
            Arrays.fill(definitions, filled, count, maxDefinition);
            filled = count;
        }
        return definitions;
    }

    /** Returns the first {@code count} definition levels as bits. Like {@link #definitions}, they are filled lazily. */
    private long[] validity(int count) {
        long[] validity = scratch.validity(count);
        Arrays.fill(validity, Bits.words(filled), Bits.words(count), -1L);
        filled = count;
        return validity;
    }

    private static void lowerAtNulls(long[] validity, int from, int to, int[] definitions, int shift) {
        for (int base = from & -64; base < to; base += 64) {
            for (long nulls = inRange(~validity[base >>> 6], base, from, to); nulls != 0; nulls &= nulls - 1) {
                definitions[shift + base + Long.numberOfTrailingZeros(nulls)]--;
            }
        }
    }

    private int[] validRows(long[] validity, int from, int to) {
        int[] rows = scratch.rows.get(to - from);
        int count = 0;
        for (int base = from & -64; base < to; base += 64) {
            for (long valid = inRange(validity[base >>> 6], base, from, to); valid != 0; valid &= valid - 1) {
                rows[count++] = base + Long.numberOfTrailingZeros(valid);
            }
        }
        return rows;
    }

    private static long inRange(long word, int base, int from, int to) {
        return word & (base < from ? -1L << from : -1L) & (to - base < 64 ? -1L >>> -to : -1L);
    }

    /**
     * Shreds a column inside a list. It descends one step at a time, and tracks for each level its row in the current
     * vector, or {@link #ENDED}.
     */
    private Piece repeated(Vector batch, int from, int to) {
        int count = to - from;
        int[] rows = scratch.rows.get(count);
        Gather.sequence(from, count, rows);
        Arrays.fill(scratch.repetitions.get(levels + count), levels, levels + count, 0);
        Arrays.fill(scratch.definitions.get(levels + count), levels, levels + count, 0);
        Vector vector = batch;
        int depth = 0;
        for (Step step : column.steps()) {
            if (vector instanceof ListVector list) {
                count = expand(list.offsets(), count, ++depth);
                vector = list.elements();
            } else {
                vector = ((StructVector) vector).field(step.field());
            }
            if (step.optional() || vector.validity() != null) {
                endAtNulls(vector, count, step.optional());
            }
        }
        levels += count;
        rows = scratch.rows.get(count);
        return new Piece(vector, 0, rows, dropEnded(rows, count));
    }

    private static int dropEnded(int[] rows, int count) {
        int present = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[present] = row;
            present += ~row >>> 31;
        }
        return present;
    }

    private void endAtNulls(Vector vector, int count, boolean optional) {
        int[] rows = scratch.rows.get(count);
        int[] definitions = scratch.definitions.get(levels + count);
        int gain = optional ? 1 : 0;
        for (int i = 0; i < count; i++) {
            if (rows[i] == ENDED) {
                continue;
            }
            if (!vector.isNull(rows[i])) {
                definitions[levels + i] += gain;
            } else if (optional) {
                rows[i] = ENDED;
            } else {
                throw nullInRequiredField();
            }
        }
    }

    /** Replaces each list by its elements, in place and so from the back. Returns the new number of levels. */
    private int expand(int[] offsets, int count, int depth) {
        int[] rows = scratch.rows.get(count);
        int expanded = 0;
        for (int i = 0; i < count; i++) {
            expanded += rows[i] == ENDED ? 1 : Math.max(1, offsets[rows[i] + 1] - offsets[rows[i]]);
        }
        rows = scratch.rows.get(expanded);
        int[] repetitions = scratch.repetitions.get(levels + expanded);
        int[] definitions = scratch.definitions.get(levels + expanded);
        int target = expanded;
        for (int i = count - 1; i >= 0; i--) {
            int row = rows[i];
            int repetition = repetitions[levels + i];
            int definition = definitions[levels + i];
            if (row == ENDED || offsets[row] == offsets[row + 1]) {
                rows[--target] = ENDED;
                definitions[levels + target] = definition;
            } else {
                for (int element = offsets[row + 1] - 1; element >= offsets[row]; element--) {
                    rows[--target] = element;
                    repetitions[levels + target] = depth;
                    definitions[levels + target] = definition + 1;
                }
            }
            repetitions[levels + target] = repetition;
        }
        return expanded;
    }

    private SiltException nullInRequiredField() {
        return new BadInputException("Column \"" + column.path() + "\" has a null where its schema allows none.");
    }
}
