package dev.silt.sql.sync;

import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.SelectList;
import dev.silt.table.masks.Masking;
import dev.silt.table.schema.MaskedColumns;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * The columns and fields that a masked target may receive. A column that is new in the source may hold personal data,
 * so it is withheld until the select list names it or it is masked.
 */
final class KnownColumns {
    private final Set<ColumnPath> ofTarget;

    /** The columns that this run selects by name or masks. All fields inside them are allowed too. */
    private final List<ColumnPath> named = new ArrayList<>();

    /**
     * The names in the select list count only in a full copy ({@code copies}). Otherwise a list from earlier runs would
     * let through fields that a column has gained since.
     */
    KnownColumns(StructType target, Collection<String> masked, String select, boolean copies) {
        ofTarget = MaskedColumns.allFields(target).keySet();
        masked.forEach(column -> named.add(Masking.path(column, target)));
        if (copies && !select.equals(Definition.ALL_COLUMNS)) {
            SelectList.names(select).forEach(name -> named.add(ColumnPath.of(name)));
        }
    }

    boolean has(ColumnPath path) {
        return ofTarget.contains(path) || named.stream().anyMatch(other -> overlap(path, other));
    }

    /** The rows without the fields, at any depth, that are not known. */
    StructVector keep(StructVector rows) {
        return (StructVector) keep(rows, ColumnPath.of());
    }

    private Vector keep(Vector values, ColumnPath path) {
        if (values instanceof ListVector list
                && list.elements() instanceof StructVector entries
                && list.kind() == Kind.MAP) {
            return list.withElements(fields(entries, path, true));
        } else if (values instanceof ListVector list) {
            return list.withElements(keep(list.elements(), path.child("element")));
        }
        return values instanceof StructVector struct ? fields(struct, path, false) : values;
    }

    private StructVector fields(StructVector struct, ColumnPath path, boolean all) {
        List<StructField> fields = new ArrayList<>();
        List<Vector> vectors = new ArrayList<>();
        for (int i = 0; i < struct.fields().size(); i++) {
            StructField field = struct.structType().at(i);
            ColumnPath child = path.child(field.getName());
            if (all || has(child)) {
                Vector kept = keep(struct.field(i), child);
                fields.add(field.withDataType(kept.type()));
                vectors.add(kept);
            }
        }
        return new StructVector(new StructType(fields), struct.size(), vectors, struct.validity());
    }

    /** Whether one path is a prefix of the other, ignoring case. */
    private static boolean overlap(ColumnPath one, ColumnPath other) {
        for (int i = 0; i < Math.min(one.names().size(), other.names().size()); i++) {
            if (!one.names().get(i).equalsIgnoreCase(other.names().get(i))) {
                return false;
            }
        }
        return true;
    }
}
