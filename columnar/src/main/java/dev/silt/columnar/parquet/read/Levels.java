package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.vector.Bits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holds the repetition and definition levels of one column in one batch, and derives validity bits and list offsets
 * from them. A slot is one row of a field's vector: a table row, or an element of the enclosing list or map.
 */
final class Levels {
    private final int maxDefinition;
    private final boolean repeated;
    private int[] definitions = new int[0];
    private int[] repetitions = new int[0];
    // If the maximum definition level is 1, the levels are the validity bits, and are decoded straight into here.
    private long @Nullable [] bits;
    private final int[] slotsByDepth;
    // Bit n % 64 is set if the batch has the definition level n.
    private long seen;
    private boolean allDefined;
    private int rows;
    private int size;

    /** The definition level that every row has, if the chunk is constant, and otherwise -1. */
    private int constant = -1;

    Levels(FileField leaf) {
        maxDefinition = leaf.definition();
        repeated = leaf.repetition() > 0;
        slotsByDepth = new int[leaf.repetition() + 1];
    }

    /** Starts a batch that is expected to have about {@code capacity} levels. */
    void clear(int batchRows, int capacity) {
        if (repeated) {
            repetitions = withRoom(repetitions, capacity);
            definitions = withRoom(definitions, capacity);
        }
        rows = batchRows;
        size = 0;
        bits = null;
        allDefined = !repeated;
        seen = 0;
        Arrays.fill(slotsByDepth, -1);
        slotsByDepth[0] = rows;
    }

    /** Records that every row of the chunk has this definition level. */
    void setConstant(int definition) {
        constant = definition;
    }

    /** Returns whether the column is constant and its level shows that the enclosing {@code field} is always null. */
    boolean isConstantNull(FileField field) {
        return constant >= 0 && constant < field.definition() && field.repetition() == 0;
    }

    int size() {
        return size;
    }

    /** Takes the repetition levels of the values that {@link #readDefinitions} is about to add. */
    void addRepetitions(int[] levels, int from, int count) {
        repetitions = withRoom(repetitions, size + count);
        System.arraycopy(levels, from, repetitions, size, count);
    }

    /** Adds {@code count} levels, and returns how many of them have a value. */
    int readDefinitions(@Nullable HybridDecoder decoder, int count) {
        int start = size;
        size += count;
        if (decoder == null || (allDefined && decoder.skipIfAll(maxDefinition, count))) {
            return count;
        }
        boolean first = allDefined;
        allDefined = false;
        if (maxDefinition == 1 && !repeated) {
            if (bits == null) {
                bits = Bits.allocate(rows);
                Arrays.fill(bits, 0, start >>> 6, -1L);
                bits[start >>> 6] = (1L << start) - 1;
            }
            decoder.readBits(bits, start, count);
            return Bits.count(bits, start, size);
        }
        definitions = withRoom(definitions, size);
        if (first) {
            Arrays.fill(definitions, 0, start, maxDefinition);
        }
        decoder.read(definitions, start, count);
        int missing = 0;
        long levels = 0;
        for (int i = start; i < size; i++) {
            missing += (definitions[i] - maxDefinition) >>> 31;
            levels |= 1L << definitions[i];
        }
        seen |= levels;
        return count - missing;
    }

    /** Returns the number of rows in the vector of {@code field}, which is this column or one that encloses it. */
    int slots(FileField field) {
        int depth = field.repetition();
        if (slotsByDepth[depth] < 0) {
            int slotDefinition = field.slotDefinition();
            int slots = 0;
            for (int i = 0; i < size; i++) {
                slots += startsSlot(i, depth, slotDefinition);
            }
            slotsByDepth[depth] = slots;
        }
        return slotsByDepth[depth];
    }

    long @Nullable [] validity(FileField field, int slots) {
        if (bits != null) {
            return field.definition() == field.slotDefinition() ? null : bits;
        }
        if (!mayHaveNulls(field)) {
            return null;
        }
        long[] validity = Bits.allocate(slots + 1);
        int below = field.definition() - 1;
        int depth = field.repetition();
        int slotDefinition = field.slotDefinition();
        int slot = 0;
        long word = 0;
        for (int i = 0; i < size; i++) {
            int starts = repeated ? startsSlot(i, depth, slotDefinition) : 1;
            word |= (long) (starts & (below - definitions[i]) >>> 31) << slot;
            validity[slot >>> 6] = word;
            slot += starts;
            if ((slot & 63) == 0) {
                word = 0;
            }
        }
        return validity;
    }

    /** Where each row of a list or map starts among its elements. */
    int[] offsets(FileField list, int slots) {
        int depth = list.repetition();
        int slotDefinition = list.slotDefinition();
        int elementDefinition = list.definition() + 1;
        int[] offsets = new int[slots + 1];
        int slot = 0;
        int elements = 0;
        for (int i = 0; i < size; i++) {
            slot += startsSlot(i, depth, slotDefinition);
            elements += startsSlot(i, depth + 1, elementDefinition);
            offsets[slot] = elements;
        }
        DamagedDataException.check(offsets[0] == 0, "a list has elements before it starts");
        return offsets;
    }

    private boolean mayHaveNulls(FileField field) {
        long nulls = 0;
        for (int level = field.slotDefinition(); level < field.definition(); level++) {
            nulls |= 1L << level;
        }
        return (seen & nulls) != 0;
    }

    /** Returns 1 if this level starts a slot and 0 if not. It has no branch, since levels are unpredictable. */
    private int startsSlot(int index, int depth, int slotDefinition) {
        return ~((depth - repetitions[index]) | (definitions[index] - slotDefinition)) >>> 31;
    }

    private static int[] withRoom(int[] levels, int needed) {
        return levels.length >= needed ? levels : Arrays.copyOf(levels, Math.max(needed, 2 * levels.length));
    }
}
