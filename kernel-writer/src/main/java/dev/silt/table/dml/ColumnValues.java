package dev.silt.table.dml;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Types;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.FieldPairing;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Assignment;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the expression for each column that an UPDATE or an INSERT sets. Struct fields are paired by name. */
final class ColumnValues {
    private final Relations relations;
    private final boolean updates;

    /** {@code updates} is true for an UPDATE, whose rows have old values, and false for an INSERT. */
    ColumnValues(Relations relations, boolean updates) {
        this.relations = relations;
        this.updates = updates;
    }

    static Expression value(Assignment assignment) {
        if (assignment.value() == null) {
            throw new InvalidCallException("\"" + assignment.column() + "\" is given no value. Write "
                    + assignment.column() + " = and an expression.");
        }
        return assignment.value();
    }

    /**
     * Replaces each {@code DEFAULT} with the column's default. An assignment of it to a generated column is dropped,
     * since that column is recomputed anyway.
     *
     * @param alias the target's alias, which may qualify a column
     */
    static List<Assignment> withDefaults(List<Assignment> assignments, String alias, Relations relations) {
        Instant now = Instant.now();
        List<Assignment> resolved = new ArrayList<>();
        for (Assignment assignment : assignments) {
            if (!isDefault(assignment.value(), relations)) {
                resolved.add(assignment);
                continue;
            }
            List<String> names =
                    Relations.withoutAlias(assignment.column(), alias).names();
            StructField column = SchemaRules.column(relations.targetSchema(), names.get(0));
            if (names.size() > 1) {
                resolved.add(new Assignment(assignment.column(), Expressions.literal(null)));
            } else if (!GeneratedColumns.isGenerated(column)) {
                resolved.add(new Assignment(assignment.column(), ColumnDefault.expression(column, now)));
            }
        }
        return resolved;
    }

    static boolean isDefault(@Nullable Expression value, Relations relations) {
        return ColumnDefault.isKeyword(value, relations.targetSchema())
                && ColumnDefault.isKeyword(value, relations.sourceSchema());
    }

    /**
     * The values of qualified assignments, cast as in SQL.
     *
     * @param evolves whether the schema may grow, in which case Spark lets a struct be set to one with fewer fields
     */
    Map<String, Expression> assigned(List<Assignment> assignments, boolean evolves) {
        ColumnPath old = updates ? relations.inTarget(ColumnPath.of()) : null;
        return assigned(assignments, relations.targetSchema(), old, "", updates && !evolves);
    }

    /**
     * The values of columns that are copied from the source. An update keeps the target's identity columns, and the
     * struct fields that the source lacks.
     *
     * @param casts whether values are cast as in SQL, or must fit as in a write
     */
    Map<String, Expression> copied(List<String> names, boolean casts) {
        Map<String, Expression> values = new HashMap<>();
        for (String name : names) {
            StructField column = SchemaRules.column(relations.targetSchema(), name);
            DataType from = relations.sourceSchema().get(name).getDataType();
            if (!updates || IdentityColumn.of(column) == null) {
                values.put(column.getName(), copied(ColumnPath.of(name), from, column.getDataType(), casts));
            }
        }
        return values;
    }

    private Expression copied(ColumnPath path, DataType from, DataType to, boolean casts) {
        Expression source = Expressions.column(relations.inSource(path));
        if (!(updates && from instanceof StructType given && to instanceof StructType stored && lacksField(from, to))) {
            return casts ? cast(source, from, pairing(from, to, path.toString())) : source;
        }
        Map<String, Expression> fields = new LinkedHashMap<>();
        for (StructField field : given.fields()) {
            int index = SchemaRules.indexOf(stored, field.getName());
            DataType type = (index < 0 ? field : stored.at(index)).getDataType();
            fields.put(field.getName(), copied(path.child(field.getName()), field.getDataType(), type, casts));
        }
        ColumnPath old = relations.inTarget(path);
        for (String name : stored.fieldNames()) {
            if (SchemaRules.indexOf(given, name) < 0) {
                fields.put(name, Expressions.column(old.child(name)));
            }
        }
        // A null in the source clears only the source's own fields, as in Spark.
        Expression bothNull = source.isNull().and(Expressions.column(old).isNull());
        return new Call("case", List.of(Expressions.not(bothNull), struct(fields)));
    }

    /**
     * Whether the source struct lacks a target field. Arrays and maps are not searched, since they are replaced whole.
     */
    private static boolean lacksField(DataType from, DataType to) {
        return from instanceof StructType given
                && to instanceof StructType stored
                && stored.fields().stream().anyMatch(field -> {
                    int index = SchemaRules.indexOf(given, field.getName());
                    return index < 0 || lacksField(given.at(index).getDataType(), field.getDataType());
                });
    }

    /** The new value of each field of a struct that is assigned to, or has a field that is. */
    private Map<String, Expression> assigned(
            List<Assignment> assignments, StructType struct, @Nullable ColumnPath old, String prefix, boolean whole) {
        Map<String, List<Assignment>> byField = new LinkedHashMap<>();
        for (Assignment assignment : assignments) {
            List<String> names = assignment.column().names();
            int index = SchemaRules.indexOf(struct, names.get(0));
            if (index < 0) {
                throw new InvalidCallException("The table has no column \"" + prefix + names.get(0)
                        + "\" to set. It has " + struct.fieldNames() + (prefix.isEmpty() ? "." : " there."));
            }
            if (updates && IdentityColumn.of(struct.at(index)) != null) {
                throw new InvalidCallException("The column \""
                        + struct.at(index).getName() + "\" is an identity column, so an update cannot set it.");
            }
            byField.computeIfAbsent(struct.at(index).getName(), name -> new ArrayList<>())
                    .add(new Assignment(new ColumnPath(names.subList(1, names.size())), assignment.value()));
        }
        Map<String, Expression> fields = new HashMap<>();
        byField.forEach((name, inside) -> fields.put(
                name,
                field(
                        inside,
                        struct.get(name).getDataType(),
                        old == null ? null : old.child(name),
                        prefix + name,
                        whole)));
        return fields;
    }

    private Expression field(
            List<Assignment> inside, DataType type, @Nullable ColumnPath old, String path, boolean whole) {
        if (inside.stream().anyMatch(assignment -> assignment.column().names().isEmpty())) {
            if (inside.size() > 1) {
                throw new InvalidCallException("The column \"" + path + "\" is set twice.");
            }
            return replacement(value(inside.get(0)), type, path, whole);
        }
        if (!(type instanceof StructType struct)) {
            throw new InvalidCallException("The column \"" + path + "\" is " + TypeNames.withArticle(type)
                    + ", so it has no field \"" + inside.get(0).column() + "\" to set.");
        }
        Map<String, Expression> given = assigned(inside, struct, old, path + ".", whole);
        Map<String, Expression> fields = new LinkedHashMap<>();
        for (String name : struct.fieldNames()) {
            Expression value = given.getOrDefault(name, old == null ? null : Expressions.column(old.child(name)));
            if (value != null) {
                fields.put(name, value);
            }
        }
        return struct(fields);
    }

    /**
     * Casts a column's new value. With {@code whole}, a struct must have every field, so that none silently becomes
     * null.
     */
    private Expression replacement(Expression value, DataType type, String path, boolean whole) {
        if (value instanceof Literal literal && literal.value() == null) {
            return value.cast(type);
        }
        DataType from = relations.bind(value).type();
        if (Kind.of(from) != Kind.of(type) && !Cast.exists(from, type)) {
            throw new InvalidCallException("The column \"" + path + "\" is " + TypeNames.withArticle(type)
                    + ", so it cannot be set to " + TypeNames.withArticle(from) + ".");
        }
        FieldPairing pairing = pairing(from, type, path);
        if (whole && pairing.missingField() != null) {
            throw new InvalidCallException(
                    "The new value of \"" + path + "\" lacks the field \"" + pairing.missingField()
                            + "\", which would be erased. Give every field by its name, or set single fields of a struct,"
                            + " as in location.x = 0.");
        }
        return cast(value, from, pairing);
    }

    private static FieldPairing pairing(DataType from, DataType to, String path) {
        return FieldPairing.byName(from, new StructField(path, to, true));
    }

    private static Expression cast(Expression value, DataType from, FieldPairing pairing) {
        return Types.equal(from, pairing.castType()) ? value : value.cast(pairing.castType());
    }

    private static Expression struct(Map<String, Expression> fields) {
        List<Expression> arguments = new ArrayList<>();
        fields.forEach((name, value) -> arguments.addAll(List.of(Expressions.literal(name), value)));
        return new Call("named_struct", arguments);
    }
}
