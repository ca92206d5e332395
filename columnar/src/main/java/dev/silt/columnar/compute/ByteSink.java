package dev.silt.columnar.compute;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing byte array that encoders write into directly. Numbers are little-endian. */
public final class ByteSink extends OutputStream {
    /** Spare bytes past every reservation, so that a packer can always store a whole word. */
    private static final int SLACK = Long.BYTES;

    private static final int DOUBLING_BYTES = 4 << 20;

    private byte[] array = new byte[0];
    private int size;

    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    /** Sets the size, either to truncate or to take in bytes that the caller wrote after {@link #reserve}. */
    public void resize(int newSize) {
        size = newSize;
    }

    /** Exchanges contents with another sink, copying nothing. */
    public void swap(ByteSink other) {
        byte[] otherArray = other.array;
        int otherSize = other.size;
        other.array = array;
        other.size = size;
        array = otherArray;
        size = otherSize;
    }

    /** Makes room for {@code length} more bytes and returns the array. */
    public byte[] reserve(int length) {
        if (array.length - size - SLACK < length) {
            array = Arrays.copyOf(
                    array,
                    Math.max(
                            Math.addExact(size + SLACK, length),
                            array.length < DOUBLING_BYTES ? 2 * array.length : array.length + (array.length >> 1)));
        }
        return array;
    }

    @Override
    public void write(int value) {
        reserve(1)[size++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        System.arraycopy(bytes, offset, reserve(length), size, length);
        size += length;
    }

    /** Writes the low {@code length} bytes of a value. */
    public void writeFixed(long value, int length) {
        Words.set(reserve(length), size, value);
        size += length;
    }

    /** Writes the last {@code count} decimal digits of a value that is not negative, with zeros before them if need be. */
    public void writeDigits(long value, int count) {
        byte[] bytes = reserve(count);
        long rest = value;
        for (int at = size + count - 1; at >= size; at--, rest /= 10) {
            bytes[at] = (byte) ('0' + rest % 10);
        }
        size += count;
    }

    public void writeVarint(long value) {
        byte[] bytes = reserve(10);
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    public void writeZigzag(long value) {
        writeVarint((value << 1) ^ (value >> 63));
    }

    /** Appends {@code length} bytes for the caller to fill through the returned buffer. */
    public ByteBuffer append(int length) {
        ByteBuffer buffer = ByteBuffer.wrap(reserve(length), size, length).order(ByteOrder.LITTLE_ENDIAN);
        size += length;
        return buffer;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(array, size);
    }

    /** The contents as UTF-8 text. */
    @Override
    public String toString() {
        return new String(array, 0, size, StandardCharsets.UTF_8);
    }
}
