package dev.silt.table.operations.change;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.table.commit.Commit;
import dev.silt.table.dml.MergeSpec;
import dev.silt.table.dml.MergeSpec.Action;
import dev.silt.table.dml.MergeSpec.Clause;
import dev.silt.table.dml.MergeSpec.When;
import dev.silt.table.dml.Replacement;
import dev.silt.table.dml.RowCounts;
import dev.silt.table.model.Json;
import dev.silt.table.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The operation name, parameters and metrics that a merge, update or delete records in {@code commitInfo}, under
 * Spark's names. The values of {@code ?} parameters are never recorded.
 *
 * @param parameters builds the operation parameters; given true, it hides literals too, as a masked table needs
 */
public record ChangeHistory(String operation, Function<Boolean, Map<String, String>> parameters, boolean removesRows) {
    private static final int LONGEST_CONDITION = 4096;

    public static ChangeHistory delete(Expression condition) {
        return new ChangeHistory("DELETE", hides -> Map.of("predicate", predicate(condition, hides)), true);
    }

    public static ChangeHistory update(Expression condition) {
        return new ChangeHistory("UPDATE", hides -> Map.of("predicate", predicate(condition, hides)), true);
    }

    public static ChangeHistory merge(MergeSpec spec) {
        return new ChangeHistory("MERGE", hides -> parametersOf(spec, hides), !spec.onlyInserts());
    }

    private static Map<String, String> parametersOf(MergeSpec spec, boolean hides) {
        Map<String, String> parameters = new LinkedHashMap<>();
        parameters.put("predicate", predicate(spec.condition(), hides));
        parameters.put("matchedPredicates", clauses(spec, When.MATCHED, hides));
        parameters.put("notMatchedPredicates", clauses(spec, When.NOT_MATCHED, hides));
        parameters.put("notMatchedBySourcePredicates", clauses(spec, When.NOT_MATCHED_BY_SOURCE, hides));
        if (!spec.sequence().isEmpty()) {
            parameters.put("sequenceBy", MergeSpec.text(spec.sequence()));
        }
        return parameters;
    }

    void describe(Commit commit, boolean masked, Replacement.Plan plan, ChangeCounts result, long millis) {
        parameters.apply(masked).forEach(commit::parameter);
        long vectorsRemoved = plan.removed().stream()
                .filter(file -> file.deletionVector() != null)
                .count();
        long vectorsUpdated = vectorsRemoved
                - plan.dropped().stream()
                        .filter(file -> file.deletionVector() != null)
                        .count();
        boolean merge = operation.equals("MERGE");
        String vectors = merge ? "numTargetDeletionVectors" : "numDeletionVectors";
        commit.metric(merge ? "numTargetRowsCopied" : "numCopiedRows", result.rowsCopied())
                .metric(merge ? "numTargetFilesAdded" : "numAddedFiles", result.filesAdded())
                .metric(merge ? "numTargetFilesRemoved" : "numRemovedFiles", result.filesRemoved())
                .metric(merge ? "numTargetBytesAdded" : "numAddedBytes", result.bytesAdded())
                .metric(merge ? "numTargetBytesRemoved" : "numRemovedBytes", result.bytesRemoved())
                .metric(vectors + "Added", result.filesMarked())
                .metric(vectors + "Removed", vectorsRemoved)
                .metric(vectors + "Updated", vectorsUpdated)
                .metric("executionTimeMs", millis);
        RowCounts rows = plan.rows();
        switch (operation) {
            case "DELETE" -> commit.metric("numDeletedRows", rows.deleted());
            case "UPDATE" -> commit.metric("numUpdatedRows", rows.updated());
            default ->
                commit.metric("numSourceRows", result.sourceRows())
                        .metric("numOutputRows", rows.inserted() + rows.updated() + rows.copied())
                        .metric("numTargetRowsInserted", rows.inserted())
                        .metric("numTargetRowsUpdated", rows.updated())
                        .metric("numTargetRowsDeleted", rows.deleted())
                        .metric("numTargetRowsMatchedUpdated", rows.updated() - rows.updatedWithoutSource())
                        .metric("numTargetRowsMatchedDeleted", rows.deleted() - rows.deletedWithoutSource())
                        .metric("numTargetRowsNotMatchedBySourceUpdated", rows.updatedWithoutSource())
                        .metric("numTargetRowsNotMatchedBySourceDeleted", rows.deletedWithoutSource());
        }
    }

    private static String clauses(MergeSpec spec, When when, boolean hides) {
        List<Map<String, String>> described = new ArrayList<>();
        if (when == When.MATCHED && spec.deleteWhen() != null) {
            described.add(clause(spec.deleteWhen(), "delete", hides));
        }
        for (Clause clause : spec.clauses()) {
            if (clause.when() == when) {
                described.add(clause(
                        clause.condition(),
                        clause.action() == Action.DELETE ? "delete" : when == When.NOT_MATCHED ? "insert" : "update",
                        hides));
            }
        }
        return Json.write(described);
    }

    private static Map<String, String> clause(Expression condition, String action, boolean hides) {
        Map<String, String> fields = new LinkedHashMap<>();
        if (!condition.equals(Expressions.TRUE)) {
            fields.put("predicate", text(condition, hides));
        }
        fields.put("actionType", action);
        return fields;
    }

    private static String predicate(Expression condition, boolean hides) {
        return Json.write(condition.equals(Expressions.TRUE) ? List.of() : List.of(text(condition, hides)));
    }

    private static String text(Expression condition, boolean hides) {
        String text = Sql.textWithoutParameters(hides ? Rewrite.literalsAsParameters(condition) : condition);
        return text.length() <= LONGEST_CONDITION
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_CONDITION, -1)) + "...";
    }
}
