package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** The SQL names of types, as in a DDL schema. */
public final class TypeNames {
    private TypeNames() {}

    /** A name such as {@code BIGINT} or {@code STRUCT<x: DOUBLE>}. */
    public static String sql(DataType type) {
        Kind kind = Kind.of(type);
        return switch (kind) {
            case BYTE -> "TINYINT";
            case SHORT -> "SMALLINT";
            case LONG -> "BIGINT";

            case DECIMAL, WIDE_DECIMAL ->
                type.equals(VoidType.VOID)
                        ? "VOID"
                        : "DECIMAL(" + ((DecimalType) type).getPrecision() + "," + ((DecimalType) type).getScale()
                                + ")";
            case ARRAY -> "ARRAY<" + sql(((ArrayType) type).getElementType()) + ">";
            case MAP -> "MAP<" + sql(((MapType) type).getKeyType()) + ", " + sql(((MapType) type).getValueType()) + ">";
            case STRUCT -> {
                List<String> fields = new ArrayList<>();
                for (StructField field : ((StructType) type).fields()) {
                    fields.add(identifier(field.getName()) + ": " + sql(field.getDataType()));
                }
                yield "STRUCT<" + String.join(", ", fields) + ">";
            }
            default -> kind.name();
        };
    }

    /** The name with its article, for messages: {@code an INT}. */
    public static String withArticle(DataType type) {
        String name = sql(type);
        return (name.startsWith("A") || name.startsWith("I") ? "an " : "a ") + name;
    }

    /** The name, in backticks unless it is a plain word. */
    public static String identifier(String name) {
        return isWord(name) ? name : "`" + name.replace("`", "``") + "`";
    }

    /** Whether the text is ASCII letters, digits and underscores, and starts with no digit. */
    public static boolean isWord(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!(c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (i > 0 && c >= '0' && c <= '9'))) {
                return false;
            }
        }
        return !text.isEmpty();
    }
}
