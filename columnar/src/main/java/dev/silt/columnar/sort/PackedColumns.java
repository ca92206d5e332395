package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Narrow columns side by side in one long for each row. Moving rows into sorted order costs a cache miss for each array
 * that is read, so columns that share an array share the miss.
 */
final class PackedColumns {
    /** Small enough to stay in the first cache between gathering and unpacking. */
    private static final int BLOCK_ROWS = 1024;

    private final List<Member> members = new ArrayList<>();
    private int usedBits;
    private long @Nullable [] words;

    /**
     * A column of longs or dictionary ids whose values differ from {@code base} only in {@code width} bits from bit {@code
     * lowest} on.
     *
     * @param field its index in the struct
     */
    record Narrow(int field, List<Slice> slices, long base, int lowest, int width) {
        static Narrow ofLongs(int field, List<Slice> slices) {
            long first = values(slices.get(0))[slices.get(0).from()];
            long varying = 0;
            for (int i = 0; i < slices.size() && span(varying) < Long.SIZE - 8; i++) {
                varying |= differences(
                        values(slices.get(i)),
                        slices.get(i).from(),
                        slices.get(i).to(),
                        first);
            }
            // A column that nearly fills a word was not read to its end.
            return span(varying) >= Long.SIZE - 8
                    ? new Narrow(field, slices, 0, 0, Long.SIZE)
                    : new Narrow(field, slices, first, Long.numberOfTrailingZeros(varying) & 63, span(varying));
        }

        static Narrow ofIds(int field, BytesVector encoded) {
            int entries = Objects.requireNonNull(encoded.dictionary()).size();
            return new Narrow(
                    field, List.of(Slice.of(encoded)), 0, 0, Integer.SIZE - Integer.numberOfLeadingZeros(entries - 1));
        }

        private static long differences(long[] values, int from, int to, long first) {
            long varying = 0;
            for (int row = from; row < to; row++) {
                varying |= values[row] ^ first;
            }
            return varying;
        }

        private static int span(long bits) {
            return Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(bits) - Long.numberOfTrailingZeros(bits));
        }
    }

    private record Member(Narrow column, int shift) {}

    /** Fits columns into as few words as it can. Those that would have a word to themselves are left out. */
    static List<PackedColumns> of(List<Narrow> columns) {
        List<PackedColumns> packs = new ArrayList<>();
        for (Narrow column : columns.stream()
                .sorted(Comparator.comparingInt(narrow -> -narrow.width()))
                .toList()) {
            int index = 0;
            while (index < packs.size() && packs.get(index).usedBits + column.width() >= Long.SIZE) {
                index++;
            }
            if (index == packs.size()) {
                packs.add(new PackedColumns());
            }
            PackedColumns pack = packs.get(index);
            pack.members.add(new Member(column, pack.usedBits));
            pack.usedBits += column.width();
        }
        packs.removeIf(pack -> pack.members.size() == 1);
        return packs;
    }

    /** The indexes of the columns in their struct. */
    List<Integer> fields() {
        return members.stream().map(member -> member.column().field()).toList();
    }

    /** The rows with these numbers, without nulls, for each of {@link #fields}. */
    List<Vector> gather(int[] rows) {
        long[] source = words();
        List<Vector> gathered = new ArrayList<>();
        for (Member member : members) {
            Vector like = member.column().slices().get(0).vector();
            gathered.add(
                    like instanceof BytesVector encoded
                            ? Objects.requireNonNull(encoded.dictionary())
                                    .select(rows.length, new int[rows.length], null)
                            : LongVector.of(like.type(), new long[rows.length]));
        }
        long[] block = new long[BLOCK_ROWS];
        for (int at = 0; at < rows.length; at += BLOCK_ROWS) {
            int count = Math.min(BLOCK_ROWS, rows.length - at);
            Gather.longs(source, rows, at, count, block, 0);
            for (int i = 0; i < members.size(); i++) {
                if (gathered.get(i) instanceof LongVector longs) {
                    unpack(block, count, members.get(i), longs.values(), at);
                } else {
                    unpack(block, count, members.get(i), ids(gathered.get(i)), at);
                }
            }
        }
        return gathered;
    }

    private long[] words() {
        if (words == null) {
            words = new long
                    [members.get(0).column().slices().stream()
                            .mapToInt(Slice::size)
                            .sum()];
            for (Member member : members) {
                int at = 0;
                for (Slice slice : member.column().slices()) {
                    if (slice.vector() instanceof LongVector) {
                        pack(values(slice), slice.from(), slice.size(), member, words, at);
                    } else {
                        pack(ids(slice.vector()), member.shift(), words);
                    }
                    at += slice.size();
                }
            }
        }
        return words;
    }

    private static void pack(long[] values, int from, int count, Member member, long[] words, int at) {
        long base = member.column().base();
        int turn = member.shift() - member.column().lowest();
        for (int i = 0; i < count; i++) {
            words[at + i] |= Long.rotateLeft(values[from + i] ^ base, turn);
        }
    }

    private static void pack(int[] ids, int shift, long[] words) {
        for (int i = 0; i < words.length; i++) {
            words[i] |= (long) ids[i] << shift;
        }
    }

    

    private static void unpack(long[] block, int count, Member member, long[] values, int at) {
        long base = member.column().base();
        long mask = ((1L << member.column().width()) - 1) << member.shift();
        int turn = member.column().lowest() - member.shift();
        for (int i = 0; i < count; i++) {
            values[at + i] = Long.rotateLeft(block[i] & mask, turn) ^ base;
        }
    }

    private static void unpack(long[] block, int count, Member member, int[] ids, int at) {
        int shift = member.shift();
        int mask = (1 << member.column().width()) - 1;
        for (int i = 0; i < count; i++) {
            ids[at + i] = (int) (block[i] >>> shift) & mask;
        }
    }

    private static long[] values(Slice slice) {
        return ((LongVector) slice.vector()).values();
    }

    private static int[] ids(Vector encoded) {
        return Objects.requireNonNull(((BytesVector) encoded).ids());
    }
}
