package dev.silt.table.dml;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.MissingKeysOrigin;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an update-all that would set a stored value to null because its source row omits a key, such as a JSON key,
 * that other rows have. Some producers omit nulls and others omit unchanged values, so either guess could be wrong.
 */
final class MissingKeyCheck {
    private final Relations relations;
    private final List<Rule> rules = new ArrayList<>();

    /** {@code erases} is true where the table has a value under the key and the source has none. */
    private record Rule(ColumnPath key, Evaluator erases) {}

    MissingKeyCheck(Collection<ColumnPath> missingKeys, Relations relations) {
        this.relations = relations;
        for (ColumnPath key : missingKeys) {
            List<Expression> erased = new ArrayList<>();
            addErased(key, erased);
            if (!erased.isEmpty()) {
                rules.add(new Rule(key, relations.bind(Expressions.or(erased))));
            }
        }
        rules.sort(Comparator.comparing(rule -> rule.key.toString()));
    }

    List<ColumnPath> targetColumns() {
        return Relations.columnsOf(
                relations.target(),
                rules.stream().flatMap(rule -> rule.erases.columns().stream()).toList());
    }

    /** Throws {@link BadRowException} if one of these pairs would lose a value under its clause. */
    void check(Pairs pairs, Clauses matched) {
        if (rules.isEmpty()) {
            return;
        }
        int[] choices = matched.choose(pairs);
        for (Rule rule : rules) {
            BitSet missing = Objects.requireNonNull(
                    MissingKeysOrigin.of(Objects.requireNonNull(pairs.source().origin()))
                            .get(rule.key));
            Pairs lacking = pairs.select(RowNumbers.where(
                    choices.length, pair -> matched.setsAll(choices[pair]) && missing.get(pairs.sourceRows()[pair])));
            int[] erasing = lacking.size() == 0 ? new int[0] : lacking.matches(rule.erases, relations);
            if (erasing.length > 0) {
                throw new BadRowException(
                        lacking.source().describe(lacking.sourceRows()[erasing[0]]),
                        rule.key.toString(),
                        "the row leaves out this key, which other rows have, so the update would erase the stored value."
                                + " To erase it, give it as null or use missingKeysAreNull()."
                                + " To keep it, merge rows with different keys separately");
            }
        }
    }

    /**
     * Adds a condition for each leaf field that both sides have. An update keeps other fields, and identity columns.
     */
    private void addErased(ColumnPath path, List<Expression> erased) {
        if (typeAt(path, relations.targetSchema()) == null
                || IdentityColumn.of(SchemaRules.column(
                                relations.targetSchema(), path.names().get(0)))
                        != null) {
            return;
        }
        if (typeAt(path, relations.sourceSchema()) instanceof StructType struct) {
            struct.fieldNames().forEach(name -> addErased(path.child(name), erased));
        } else {
            erased.add(Expressions.column(relations.inTarget(path))
                    .isNotNull()
                    .and(Expressions.column(relations.inSource(path)).isNull()));
        }
    }

    private static @Nullable DataType typeAt(ColumnPath path, StructType schema) {
        DataType type = schema;
        for (String name : path.names()) {
            if (!(type instanceof StructType struct) || SchemaRules.indexOf(struct, name) < 0) {
                return null;
            }
            type = SchemaRules.column(struct, name).getDataType();
        }
        return type;
    }
}
