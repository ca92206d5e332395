package dev.silt.table.sql;

import dev.silt.columnar.expression.Literal;
import dev.silt.table.sql.ExpressionGrammarParser.ColumnOptionContext;
import dev.silt.table.sql.ExpressionGrammarParser.IdentityOptionContext;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Turns a column's {@code DEFAULT} or {@code GENERATED ... AS IDENTITY} into the metadata that Delta keeps for it. */
final class ColumnOptions {
    private static final String START = "START WITH";
    private static final String STEP = "INCREMENT BY";

    private ColumnOptions() {}

    static StructField apply(ColumnOptionContext option, StructField column) {
        FieldMetadata.Builder metadata = FieldMetadata.builder().fromMetadata(column.getMetadata());
        if (option.expression() != null) {
            // As in Spark, the text is stored as it was written, so that now() is evaluated at each write.
            metadata.putString(Sql.CURRENT_DEFAULT, Literals.source(option.expression()));
        } else {
            addIdentity(option, metadata);
        }
        return column.withNewMetadata(metadata.build());
    }

    private static void addIdentity(ColumnOptionContext identity, FieldMetadata.Builder metadata) {
        if (identity.by != null && !identity.by.getText().equalsIgnoreCase("by")) {
            throw SqlErrors.unexpected(identity.by.getStart());
        }
        Map<String, Long> numbers = new HashMap<>();
        for (IdentityOptionContext option : identity.identityOption()) {
            String words =
                    (option.anyName(0).getText() + " " + option.anyName(1).getText()).toUpperCase(Locale.ROOT);
            long number = wholeNumber(option);
            if (!(words.equals(START) || words.equals(STEP)) || numbers.put(words, number) != null) {
                throw SqlErrors.at(option.getStart(), "an identity takes " + START + " and " + STEP + ", each once");
            } else if (words.equals(STEP) && number == 0) {
                throw SqlErrors.at(option.getStart(), "an identity cannot be incremented by 0");
            }
        }
        metadata.putLong(Sql.IDENTITY_START, numbers.getOrDefault(START, 1L))
                .putLong(Sql.IDENTITY_STEP, numbers.getOrDefault(STEP, 1L))
                .putBoolean(Sql.IDENTITY_ALLOWS_INSERT, identity.by != null);
    }

    private static long wholeNumber(IdentityOptionContext option) {
        if (Literals.number(option.getStop(), option.minus != null) instanceof Literal literal
                && literal.value() instanceof Number number
                && (number instanceof Integer || number instanceof Long)) {
            return number.longValue();
        }
        throw SqlErrors.at(option.getStop(), "this must be a whole number that fits a BIGINT");
    }
}
