package dev.silt.columnar.vector;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A top-level column, or a field reached from one through structs. */
public record ColumnPath(List<String> names) implements Serializable {
    public ColumnPath {
        names = List.copyOf(names);
    }

    public static ColumnPath of(String... names) {
        return new ColumnPath(List.of(names));
    }

    // Written out, since a record's own take several milliseconds to set up in every process.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnPath path && names.equals(path.names);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    public ColumnPath child(String name) {
        List<String> longer = new ArrayList<>(names);
        longer.add(name);
        return new ColumnPath(longer);
    }

    /** The innermost name. */
    public String last() {
        return names.get(names.size() - 1);
    }

    /** This column of a batch whose schema spells the names the same way. */
    public Vector in(Batch batch) {
        Vector vector = batch.asStruct();
        for (String name : names) {
            StructVector struct = (StructVector) vector;
            vector = struct.field(struct.structType().indexOf(name));
        }
        return vector;
    }

    @Override
    public String toString() {
        return String.join(".", names);
    }
}
