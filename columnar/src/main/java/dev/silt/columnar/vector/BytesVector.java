package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A column of strings (UTF-8), binary values, variants or wide decimals (unscaled, 16 bytes, big-endian two's
 * complement).
 *
 * <p>It is either flat, with row {@code i} from {@code offsets[i]} until {@code offsets[i + 1]}, or dictionary-encoded,
 * with an id for each row into a flat dictionary without nulls. {@link #start} and {@link #end} work for both forms. A
 * dictionary may hold unused and repeated entries. When vectors share one dictionary object, Silt hashes, ranks or
 * tests each entry only once. The bytes of a null row are arbitrary, but its offsets or id must be in range.
 */
public final class BytesVector extends Vector {
    static final byte[] NO_DATA = {};

    /**
     * A longer repeated value is not treated as a constant, so that its size counts for each row that might copy it.
     */
    private static final int MOST_CONSTANT_BYTES = 256;

    /** With an entry this long, the average entry is no safe estimate of a row's size, so the rows are measured. */
    private static final int LONG_ENTRY_BYTES = 2 << 10;

    private final int[] offsets;
    private final byte[] data;
    private final int @Nullable [] ids;
    private final @Nullable BytesVector dictionary;

    /** Of a dictionary: one more than the length of its longest entry, or 0 until that is needed. Threads may race to set it. */
    private int longestEntry;

    /**
     * Creates a flat vector that shares the arrays.
     *
     * @throws IllegalArgumentException if the type is not held as bytes, or an array is too short for {@code size}
     *     rows
     */
    public BytesVector(DataType type, int size, int[] offsets, byte[] data, long @Nullable [] validity) {
        super(type, size, validity, false);
        require(kind().isBytes(), "a string, binary or wide decimal type");
        require(
                offsets.length > size && offsets[size] <= data.length,
                "one more offset than rows, all within the data");
        this.offsets = isAllNull() ? Zeros.INTS.atLeast(size + 1) : offsets;
        this.data = isAllNull() ? NO_DATA : data;
        this.ids = null;
        this.dictionary = null;
    }

    private BytesVector(BytesVector dictionary, int size, int[] ids, long @Nullable [] validity) {
        super(
                dictionary.type(),
                size,
                validity,
                dictionary.size() == 1 && dictionary.end(0) - dictionary.start(0) <= MOST_CONSTANT_BYTES);
        require(dictionary.ids == null && dictionary.validity() == null, "a flat dictionary without nulls");
        require(ids.length >= size && (size == 0 || dictionary.size() > 0), "an id in the dictionary for each row");
        this.offsets = isAllNull() ? Zeros.INTS.atLeast(size + 1) : dictionary.offsets;
        this.data = isAllNull() ? NO_DATA : dictionary.data;
        this.ids = isAllNull() ? null : isConstant() ? Zeros.INTS.atLeast(size) : ids;
        this.dictionary = isAllNull() ? null : dictionary;
    }

    /**
     * Returns a dictionary-encoded vector that has this one as its dictionary. If all of its rows are null, it is flat
     * instead. The ids are shared, and their range is not checked.
     *
     * @throws IllegalArgumentException if this vector is not flat, has nulls or is empty although there are rows,
     *     or if an array is too short for {@code size} rows
     */
    public BytesVector select(int size, int[] entryIds, long @Nullable [] validity) {
        return new BytesVector(this, size, entryIds, validity);
    }

    /** Returns the offsets into {@link #data} of the rows if flat, and otherwise of the dictionary's entries. */
    public int[] offsets() {
        return offsets;
    }

    /** Returns the bytes of the values, which the caller must not change. */
    public byte[] data() {
        return data;
    }

    /** Returns each row's index in the dictionary, or null if the vector is flat. */
    public int @Nullable [] ids() {
        return ids;
    }

    /** Returns the dictionary, or null if the vector is flat. */
    public @Nullable BytesVector dictionary() {
        return dictionary;
    }

    /** Returns the offset in {@link #data} of a row's first byte. */
    public int start(int row) {
        return offsets[ids == null ? row : ids[row]];
    }

    /** Returns the offset in {@link #data} just after a row's last byte. */
    public int end(int row) {
        return offsets[(ids == null ? row : ids[row]) + 1];
    }

    /** Decodes a row as UTF-8. It does not check whether the row is null. */
    public String getString(int row) {
        return new String(data, start(row), end(row) - start(row), StandardCharsets.UTF_8);
    }

    @Override
    public long fullBytes(int from, int to) {
        long rows = (long) to - from;
        if (dictionary == null) {
            return rows * Integer.BYTES + offsets[to] - offsets[from];
        }
        if (dictionary.hasLongEntry()) {
            long bytes = rows * Integer.BYTES;
            for (int row = from; row < to; row++) {
                bytes += isNull(row) ? 0 : end(row) - start(row);
            }
            return bytes;
        }
        return rows == 0 ? 0 : rows * dictionary.bytes(0, dictionary.size()) / dictionary.size();
    }

    @Override
    Object value(int row) {
        return Values.fromBytes(type(), data, start(row), end(row));
    }

    @Override
    Vector withValidity(long @Nullable [] newValidity) {
        return dictionary != null && ids != null
                ? dictionary.select(size(), ids, newValidity)
                : new BytesVector(type(), size(), offsets, data, newValidity);
    }

    @Override
    Vector repeatedValue(int count) {
        BytesVector entry = dictionary;
        if (entry == null || entry.size() > 1) {
            // A copy, so that one value does not keep all the others alive.
            byte[] value = size() == 1 && start(0) == 0 && dictionary == null
                    ? data
                    : Arrays.copyOfRange(data, start(0), end(0));
            entry = new BytesVector(type(), 1, new int[] {0, end(0) - start(0)}, value, null);
        }
        return entry.select(count, Zeros.INTS.atLeast(count), null);
    }

    @Override
    boolean hasFirstValueOf(Vector other) {
        BytesVector bytes = (BytesVector) other;
        return Arrays.equals(data, start(0), end(0), bytes.data, bytes.start(0), bytes.end(0));
    }

    private boolean hasLongEntry() {
        if (longestEntry == 0) {
            int longest = 0;
            for (int entry = 0; entry < size(); entry++) {
                longest = Math.max(longest, offsets[entry + 1] - offsets[entry]);
            }
            longestEntry = longest + 1;
        }
        return longestEntry > LONG_ENTRY_BYTES;
    }
}
