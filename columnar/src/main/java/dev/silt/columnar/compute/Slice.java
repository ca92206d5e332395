package dev.silt.columnar.compute;

import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;

/** The rows of a vector from {@code from} until {@code to}, not copied. */
public record Slice(Vector vector, int from, int to) {
    public static Slice of(Vector vector) {
        return new Slice(vector, 0, vector.size());
    }

    public int size() {
        return to - from;
    }

    public long bytes() {
        return vector.bytes(from, to);
    }

    /** Returns the bytes that the rows would take if constants were expanded. */
    public long fullBytes() {
        return vector.fullBytes(from, to);
    }

    /** The same rows of one field of a struct. */
    public Slice field(int index) {
        return new Slice(((StructVector) vector).field(index), from, to);
    }

    /** The elements that these rows of an array or map span. */
    public Slice elements() {
        ListVector list = (ListVector) vector;
        return new Slice(list.elements(), list.offsets()[from], list.offsets()[to]);
    }
}
