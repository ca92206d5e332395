package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds columns and fields by name, ignoring case. An exact spelling wins over others. */
final class Names {
    private static final int MOST_LISTED = 30;

    private final StructType schema;
    private final boolean qualified;

    /** If {@code qualified}, each top-level struct is a relation whose fields may be named without it. */
    Names(StructType schema, boolean qualified) {
        this.schema = schema;
        this.qualified = qualified;
    }

    Node resolve(ColumnPath path) {
        List<String> names = path.names();
        String first = names.get(0);
        int top = find(schema, first);
        Node node = qualified && (top < 0 || names.size() == 1) ? inOneRelation(first) : null;
        if (node == null) {
            if (top < 0) {
                UnsupportedNames.refuseColumn(first);
                throw new InvalidCallException(
                        "There is no column \"" + first + "\". The columns are: " + listed(schema, qualified) + ".");
            }
            node = column(schema.at(top));
        }
        for (String name : names.subList(1, names.size())) {
            node = NestedFunctions.field(node, name);
        }
        return node;
    }

    /** Returns the index of a field, or throws if the struct has none of that name. */
    static int field(StructType struct, String name) {
        int index = find(struct, name);
        if (index < 0) {
            throw new InvalidCallException(
                    "There is no field or column \"" + name + "\" among: " + listed(struct, false) + ".");
        }
        return index;
    }

    private @Nullable Node inOneRelation(String name) {
        Node found = null;
        for (StructField relation : schema.fields()) {
            if (relation.getDataType() instanceof StructType struct && find(struct, name) >= 0) {
                Node candidate = NestedFunctions.field(column(relation), name);
                if (found != null) {
                    throw new InvalidCallException("The name \"" + name + "\" is ambiguous. Write "
                            + ((ColumnNode) found).path + " or " + ((ColumnNode) candidate).path + ".");
                }
                found = candidate;
            }
        }
        return found;
    }

    private static Node column(StructField field) {
        return new ColumnNode(ColumnPath.of(field.getName()), field);
    }

    private static int find(StructType struct, String name) {
        int found = struct.indexOf(name);
        if (found >= 0) {
            return found;
        }
        for (int i = 0; i < struct.length(); i++) {
            if (struct.at(i).getName().equalsIgnoreCase(name)) {
                if (found >= 0) {
                    throw new InvalidCallException("The name \"" + name + "\" is ambiguous. Write "
                            + struct.at(found).getName() + " or " + struct.at(i).getName() + ".");
                }
                found = i;
            }
        }
        return found;
    }

    private static String listed(StructType struct, boolean withFields) {
        List<String> names = new ArrayList<>();
        for (StructField field : struct.fields()) {
            if (withFields && field.getDataType() instanceof StructType relation) {
                relation.fieldNames().forEach(name -> names.add(SqlText.path(ColumnPath.of(field.getName(), name))));
            } else {
                names.add(SqlText.name(field.getName()));
            }
        }
        return names.size() <= MOST_LISTED
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MOST_LISTED)) + " and " + (names.size() - MOST_LISTED) + " more";
    }
}
