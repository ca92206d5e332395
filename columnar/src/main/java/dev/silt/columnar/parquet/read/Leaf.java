package dev.silt.columnar.parquet.read;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.parquet.encoding.BytesDecoder;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.DecimalDecoders;
import dev.silt.columnar.parquet.encoding.DecodedBytes;
import dev.silt.columnar.parquet.encoding.DeltaDecoder;
import dev.silt.columnar.parquet.encoding.DeltaLengthDecoder;
import dev.silt.columnar.parquet.encoding.DeltaPrefixDecoder;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.encoding.LongDecoder;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.parquet.encoding.PlainDecoders;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.parquet.schema.StoredType.Unit;
import dev.silt.columnar.parquet.schema.Widening;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A primitive column of a file together with the type to read it as. It creates the decoders for the column's pages.
 *
 * @param path the column's name in error messages
 * @param type the requested type
 * @param calendar the calendar to rebase from, if any
 */
record Leaf(
        FileField field,
        String path,
        StoredType stored,
        DataType type,
        @Nullable LegacyCalendar calendar) {
    boolean isBytes() {
        return Kind.of(stored.type()).isBytes();
    }

    /** The type of the vectors that are decoded, before {@link #widen}. */
    DataType decodedType() {
        return Widening.keepsBits(stored.type(), type) ? type : stored.type();
    }

    Vector widen(Vector decoded) {
        return decoded.type().equivalent(type) ? decoded : Cast.to(decoded, type);
    }

    /** Decodes plain values, none of them null, as a dictionary page has them. */
    Vector plain(PageBytes page, int count) {
        if (isBytes()) {
            DecodedBytes values = new DecodedBytes(count, page.remaining());
            bytes(Encoding.PLAIN, page, count).read(values, count);
            return new BytesVector(decodedType(), count, values.offsets(), values.data(), null);
        }
        long[] values = new long[count];
        longs(Encoding.PLAIN, page, count).read(values, 0, count);
        return LongVector.of(decodedType(), values);
    }

    LongDecoder longs(Encoding encoding, PageBytes page, int mostValues) {
        LongDecoder numbers = storedLongs(encoding, page, mostValues);
        if (stored.unit() == Unit.AS_IS && calendar == null) {
            return numbers;
        }
        return (out, offset, count) -> {
            numbers.read(out, offset, count);
            convert(out, offset, offset + count);
        };
    }

    BytesDecoder bytes(Encoding encoding, PageBytes page, int mostValues) {
        if (stored.physical() == Type.INT64) {
            return DecimalDecoders.unsigned(storedLongs(encoding, page, mostValues));
        }
        BytesDecoder bytes = storedBytes(encoding, page, mostValues);
        boolean fullWidth = encoding == Encoding.PLAIN && stored.width() == Values.WIDE_DECIMAL_BYTES;
        return stored.type() instanceof DecimalType && !fullWidth ? DecimalDecoders.wide(bytes) : bytes;
    }

    private LongDecoder storedLongs(Encoding encoding, PageBytes page, int mostValues) {
        Type physical = stored.physical();
        if (physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY) {
            return DecimalDecoders.narrow(storedBytes(encoding, page, mostValues));
        }
        if (encoding == Encoding.DELTA_BINARY_PACKED && (physical == Type.INT32 || physical == Type.INT64)) {
            return new DeltaDecoder(page, physical == Type.INT32);
        }
        if (encoding == Encoding.RLE && physical == Type.BOOLEAN) {
            HybridDecoder runs = new HybridDecoder(page.slice(page.readInt()), 1);
            return (out, offset, count) -> {
                int[] bits = new int[count];
                runs.read(bits, 0, count);
                for (int i = 0; i < count; i++) {
                    out[offset + i] = bits[i] & 1;
                }
            };
        }
        PageBytes plain = asPlain(encoding, page);
        return switch (physical) {
            case BOOLEAN -> PlainDecoders.booleans(plain);
            case INT32 -> PlainDecoders.ints(plain);
            case FLOAT -> PlainDecoders.floats(plain);
            case INT96 -> PlainDecoders.int96(plain);
            default -> PlainDecoders.longs(plain);
        };
    }

    private BytesDecoder storedBytes(Encoding encoding, PageBytes page, int mostValues) {
        return switch (encoding) {
            case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthDecoder(page, mostValues);
            case DELTA_BYTE_ARRAY -> new DeltaPrefixDecoder(page, mostValues);
            default ->
                stored.width() == 0
                        ? PlainDecoders.byteArrays(asPlain(encoding, page))
                        : PlainDecoders.fixed(asPlain(encoding, page), stored.width());
        };
    }

    private PageBytes asPlain(Encoding encoding, PageBytes page) {
        return switch (encoding) {
            case PLAIN -> page;
            case BYTE_STREAM_SPLIT -> PlainDecoders.joinStreams(page, stored.width());
            default -> throw new DamagedDataException("a page of " + stored.physical() + " is encoded as " + encoding);
        };
    }

    private void convert(long[] values, int from, int to) {
        switch (stored.unit()) {
            case UNSIGNED -> {
                for (int i = from; i < to; i++) {
                    values[i] &= 0xffffffffL;
                }
            }
            case MILLIS -> {
                for (int i = from; i < to; i++) {
                    if (values[i] > Long.MAX_VALUE / 1000 || values[i] < Long.MIN_VALUE / 1000) {
                        throw new UnsupportedFeatureException(
                                "the timestamp of " + values[i] + " milliseconds is outside Delta's range");
                    }
                    values[i] *= 1000;
                }
            }
            case NANOS -> {
                for (int i = from; i < to; i++) {
                    values[i] = Math.floorDiv(values[i], 1000);
                }
            }
            case AS_IS -> {}
        }
        if (calendar != null && stored.type() instanceof DateType) {
            calendar.rebaseDays(values, from, to);
        } else if (calendar != null) {
            calendar.rebaseMicros(values, from, to);
        }
    }
}
