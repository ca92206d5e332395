package dev.silt.table.schema;

import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Enforces the length limits of CHAR and VARCHAR columns, which Spark records in a field's metadata. */
public final class TextLengths {
    public static final String DECLARED_TYPE = Sql.DECLARED_TYPE;

    private static final String TEXT_TYPE = "(?i)(?<=^|[<,: ])(?:string|(?:var)?char\\((\\d{1,10})\\))(?=$|[>, ])";

    private TextLengths() {}

    /** The fitter of a column, followed by the check that its declared type calls for, if any. */
    static Fitter checked(Fitter fitter, StructField field) {
        if (!(field.getMetadata().get(DECLARED_TYPE) instanceof String declared)) {
            return fitter;
        }
        Pattern textType = Pattern.compile(TEXT_TYPE);
        return (vector, live) -> {
            Vector fitted = fitter.fit(vector, live);
            check(fitted, live, textType.matcher(declared));
            return fitted;
        };
    }

    /** The declared type names its strings in the order in which this walk meets them. */
    private static void check(Vector vector, long @Nullable [] outer, Matcher declared) {
        long[] live = Bits.and(vector.validity(), outer, vector.size());
        if (vector instanceof StructVector struct) {
            struct.fields().forEach(field -> check(field, live, declared));
        } else if (vector instanceof ListVector list) {
            try {
                check(list.elements(), Fitter.liveElements(list, live), declared);
            } catch (BadValueException e) {
                throw e.inList(list.offsets());
            }
        } else if (vector.kind() == Kind.STRING && declared.find() && declared.group(1) != null) {
            BytesVector text = (BytesVector) vector;
            long most = Long.parseLong(declared.group(1));
            for (int row = 0; row < text.size(); row++) {
                if (text.end(row) - text.start(row) > most
                        && (live == null || Bits.get(live, row))
                        && characters(text, row) > most) {
                    throw new BadValueException(
                            row,
                            ValueText.quote(text.type(), text.get(row)) + " is too long for "
                                    + declared.group().toUpperCase(Locale.ROOT));
                }
            }
        }
    }

    private static int characters(BytesVector text, int row) {
        return Utf8.length(text.data(), text.start(row), text.end(row));
    }
}
