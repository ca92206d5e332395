package dev.silt.table.schema;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The CHECK constraints and the invariants of a table. As in Spark, a row for which one is null breaks it. */
public final class Constraints {
    public static final String PREFIX = "delta.constraints.";
    public static final String INVARIANT = "delta.invariants";

    private final Map<String, Evaluator> conditions = new LinkedHashMap<>();

    /** Refuses, by name, a constraint that Silt cannot evaluate. */
    public Constraints(TableMetadata table) {
        texts(table).forEach((name, text) -> {
            try {
                conditions.put(name + " (" + text + ")", Evaluator.bindCondition(Sql.expression(text), table.schema()));
            } catch (SiltException e) {
                throw new UnsupportedFeatureException(
                        "Silt cannot check " + name + " (" + text + "). " + e.getMessage());
            }
        });
    }

    /** The constraints that read an identity column, and so must wait until new rows have their ids. */
    public static Constraints withIds(TableMetadata table) {
        Constraints constraints = new Constraints(table);
        constraints.conditions.values().removeIf(condition -> !readsIds(condition, table));
        return constraints;
    }

    /** The other constraints. */
    static Constraints withoutIds(TableMetadata table) {
        Constraints constraints = new Constraints(table);
        constraints.conditions.values().removeIf(condition -> readsIds(condition, table));
        return constraints;
    }

    /** Each condition's SQL, by a name for messages. */
    public static Map<String, String> texts(TableMetadata table) {
        Map<String, String> texts = new LinkedHashMap<>();
        table.configuration().forEach((key, text) -> {
            if (isConstraint(key)) {
                texts.put("the CHECK constraint " + key.substring(PREFIX.length()), text);
            }
        });
        addInvariants(table.schema(), "", texts);
        return texts;
    }

    public static boolean isConstraint(String property) {
        return property.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    /** Throws for the first row that breaks a constraint. */
    public void check(Batch batch) {
        conditions.forEach((name, condition) -> require(condition, batch, name));
    }

    /** Throws for the first row that does not meet a condition, which messages call {@code name}. */
    public static void require(Evaluator condition, Batch batch, String name) {
        int[] broken = condition.mismatches(batch);
        if (broken.length == 0) {
            return;
        }
        int row = broken[0];
        List<String> values = new ArrayList<>();
        for (ColumnPath column : condition.columns()) {
            Vector vector = column.in(batch);
            values.add(column + " is " + ValueText.quote(vector.type(), vector.get(row)));
        }
        throw new BadRowException(
                batch.describe(row),
                null,
                "the row does not meet " + name + (values.isEmpty() ? "" : ": " + String.join(", ", values)));
    }

    private static boolean readsIds(Evaluator condition, TableMetadata table) {
        return condition.columns().stream()
                .anyMatch(path -> IdentityColumn.of(
                                SchemaRules.column(table.schema(), path.names().get(0)))
                        != null);
    }

    // Spark does not look for invariants inside arrays and maps.
    private static void addInvariants(StructType struct, String prefix, Map<String, String> texts) {
        for (StructField field : struct.fields()) {
            if (field.getMetadata().get(INVARIANT) instanceof String json) {
                String name = "the invariant of \"" + prefix + field.getName() + "\"";
                texts.put(name, invariant(json, name));
            }
            if (field.getDataType() instanceof StructType inner) {
                addInvariants(inner, prefix + field.getName() + ".", texts);
            }
        }
    }

    private static String invariant(String json, String name) {
        try {
            if (Json.read(json.getBytes(StandardCharsets.UTF_8)) instanceof Map<?, ?> rule
                    && rule.get("expression") instanceof Map<?, ?> inner
                    && inner.get("expression") instanceof String text) {
                return text;
            }
        } catch (IOException e) {
            throw new DamagedTableException("Silt cannot check " + name + ", which is not valid JSON.", e);
        }
        throw new UnsupportedFeatureException("Silt cannot check " + name + ", which has no expression.");
    }
}
