package dev.silt.columnar.vector;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The path of a top-level column, or of a field nested in structs.
 *
 * @param names the column's name, and then the name of each field on the way
 */
public record ColumnPath(List<String> names) implements Serializable {
    /** Creates a path with a copy of the names. */
    public ColumnPath {
        names = List.copyOf(names);
    }

    /** Returns the path of these names, outermost first. A dot in a name is not a separator. */
    public static ColumnPath of(String... names) {
        return new ColumnPath(List.of(names));
    }

    // Written by hand, because a record's generated equals and hashCode add several milliseconds to start-up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnPath path && names.equals(path.names);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    /** Returns the path of a field of the struct at this path. */
    public ColumnPath child(String name) {
        List<String> longer = new ArrayList<>(names);
        longer.add(name);
        return new ColumnPath(longer);
    }

    /** Returns the innermost name. */
    public String last() {
        return names.get(names.size() - 1);
    }

    /** Returns this column's vector in a batch, whose schema must have the path with exactly this spelling. */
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
