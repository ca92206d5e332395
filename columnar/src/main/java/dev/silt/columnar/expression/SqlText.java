package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints an expression as SQL that Silt and Spark both read back with the same meaning. */
@Internal
public final class SqlText {
    private static final Set<String> KEYWORDS = Set.of(
            "and",
            "as",
            "between",
            "case",
            "cast",
            "current_date",
            "current_timestamp",
            "distinct",
            "div",
            "else",
            "end",
            "escape",
            "false",
            "from",
            "ilike",
            "in",
            "interval",
            "is",
            "like",
            "not",
            "null",
            "or",
            "regexp",
            "rlike",
            "then",
            "true",
            "try_cast",
            "when");

    private static final int OR = 1;
    private static final int AND = 2;
    private static final int NOT = 3;
    private static final int PREDICATE = 4;
    private static final int BITS = 5;
    private static final int SUM = 6;
    private static final int PRODUCT = 7;
    private static final int PRIMARY = 8;

    private final StringBuilder text = new StringBuilder();
    private final boolean hideParameters;

    private SqlText(boolean hideParameters) {
        this.hideParameters = hideParameters;
    }

    public static String of(Expression expression, boolean hideParameters) {
        SqlText printer = new SqlText(hideParameters);
        printer.print(expression, OR);
        return printer.text.toString();
    }

    /** Whether the name needs no backticks. */
    public static boolean isPlain(String name) {
        return TypeNames.isWord(name) && !KEYWORDS.contains(name.toLowerCase(Locale.ROOT));
    }

    public static String name(String name) {
        return isPlain(name) ? name : "`" + name.replace("`", "``") + "`";
    }

    public static String path(ColumnPath path) {
        List<String> names = new ArrayList<>();
        for (String name : path.names()) {
            names.add(name(name));
        }
        return String.join(".", names);
    }

    private void print(Expression expression, int loosestAllowed) {
        if (expression instanceof Column column) {
            text.append(path(column.path()));
        } else if (expression instanceof Literal literal) {
            text.append(hideParameters && literal.parameter() ? "?" : literal(literal.value()));
        } else if (expression instanceof Interval interval) {
            text.append(interval(interval));
        } else if (expression instanceof Conversion conversion) {
            text.append(conversion.orNull() ? "TRY_CAST(" : "CAST(");
            print(conversion.value(), OR);
            text.append(" AS ").append(TypeNames.sql(conversion.type())).append(')');
        } else {
            boolean bracket = precedence((Call) expression) < loosestAllowed;
            text.append(bracket ? "(" : "");
            printCall((Call) expression);
            text.append(bracket ? ")" : "");
        }
    }

    private static int precedence(Call call) {
        int count = call.arguments().size();
        return switch (call.name()) {
            case "or" -> count > 1 ? OR : PRIMARY;
            case "and" -> count > 1 ? AND : PRIMARY;
            case "not" -> count == 1 ? NOT : PRIMARY;
            case "=", "!=", "<", "<=", ">", ">=", "<=>", "rlike" -> count == 2 ? PREDICATE : PRIMARY;
            case "like", "ilike" -> count == 2 || count == 3 ? PREDICATE : PRIMARY;
            case "isnull", "isnotnull" -> count == 1 ? PREDICATE : PRIMARY;
            case "between" -> count == 3 ? PREDICATE : PRIMARY;
            case "in" -> count > 0 ? PREDICATE : PRIMARY;
            case "&", "|", "^" -> count == 2 ? BITS : PRIMARY;
            case "+", "-" -> count == 2 ? SUM : PRIMARY;
            case "*", "/", "%", "div" -> count == 2 ? PRODUCT : PRIMARY;
            default -> PRIMARY;
        };
    }

    private void printCall(Call call) {
        List<Expression> arguments = call.arguments();
        String operator = " " + call.name().toUpperCase(Locale.ROOT) + " ";
        int precedence = precedence(call);
        switch (precedence) {
            case OR, AND, BITS -> join(arguments, operator, precedence + 1);
            case NOT -> {
                text.append("NOT ");
                print(arguments.get(0), NOT);
            }
            case PREDICATE -> printPredicate(call.name(), operator, arguments);
            case SUM, PRODUCT -> {
                print(arguments.get(0), precedence);
                text.append(operator);
                print(arguments.get(1), precedence + 1);
            }
            default -> printPrimary(call.name(), call.typeArgument() < 0 ? withBareUnit(call) : withNamedType(call));
        }
    }

    private void printPredicate(String name, String operator, List<Expression> arguments) {
        List<Expression> rest = name.equals("in") ? inList(arguments) : arguments.subList(1, arguments.size());
        if (name.equals("in") && rest.isEmpty()) {
            text.append("FALSE");
            return;
        }
        print(arguments.get(0), SUM);
        switch (name) {
            case "isnull" -> text.append(" IS NULL");
            case "isnotnull" -> text.append(" IS NOT NULL");
            case "in" -> {
                text.append(" IN (");
                join(rest, ", ", OR);
                text.append(')');
            }
            default -> {
                text.append(operator);
                join(rest, name.equals("between") ? " AND " : " ESCAPE ", SUM);
            }
        }
    }

    private List<Expression> inList(List<Expression> arguments) {
        List<Expression> list = new ArrayList<>();
        for (Expression argument : arguments.subList(1, arguments.size())) {
            if (argument instanceof Literal literal
                    && literal.value() instanceof List<?> values
                    && !(hideParameters && literal.parameter())) {
                values.forEach(value -> list.add(new Literal(value, false)));
            } else {
                list.add(argument);
            }
        }
        return list;
    }

    private void printPrimary(String name, List<Expression> arguments) {
        int count = arguments.size();
        if (name.equals("case")) {
            text.append("CASE");
            for (int i = 0; i < count; i++) {
                text.append(i % 2 == 1 ? " THEN " : i + 1 < count ? " WHEN " : " ELSE ");
                print(arguments.get(i), OR);
            }
            text.append(" END");
        } else if (name.equals("[]") && count == 2) {
            print(arguments.get(0), PRIMARY);
            text.append('[');
            print(arguments.get(1), OR);
            text.append(']');
        } else if (name.equals(".")
                && count == 2
                && arguments.get(1) instanceof Literal field
                && field.value() instanceof String fieldName) {
            print(arguments.get(0), PRIMARY);
            text.append('.').append(name(fieldName));
        } else {
            text.append(TypeNames.identifier(name)).append('(');
            join(arguments, ", ", OR);
            text.append(')');
        }
    }

    private void join(List<Expression> expressions, String separator, int loosestAllowed) {
        for (int i = 0; i < expressions.size(); i++) {
            text.append(i == 0 ? "" : separator);
            print(expressions.get(i), loosestAllowed);
        }
    }

    private static String literal(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof List<?> values) {
            return values.stream().map(SqlText::literal).collect(Collectors.joining(", ", "array(", ")"));
        }
        DataType type = Literal.typeOf(value);
        String plain = ValueText.format(type, value);
        Kind kind = Kind.of(type);
        return switch (kind) {
            case BOOLEAN -> plain.toUpperCase(Locale.ROOT);
            case BYTE -> plain + "Y";
            case SHORT -> plain + "S";
            case LONG -> plain + "L";
            case FLOAT, DOUBLE ->
                Double.isFinite(((Number) value).doubleValue()) && !plain.equals("-0.0")
                        ? plain + kind.name().charAt(0)
                        : "CAST('" + plain + "' AS " + kind + ")";
            case DECIMAL, WIDE_DECIMAL -> ((BigDecimal) value).scale() == 0 ? plain + "BD" : plain;
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> kind + " '" + plain + "'";
            case BINARY -> "X'" + HexFormat.of().withUpperCase().formatHex((byte[]) value) + "'";
            case VARIANT -> "parse_json(" + literal(plain) + ")";
            case STRING ->
                "'"
                        + plain.replace("\\", "\\\\")
                                .replace("'", "\\'")
                                .replace("\n", "\\n")
                                .replace("\r", "\\r") + "'";
            default -> plain;
        };
    }

    private static String interval(Interval interval) {
        boolean hasMonths = interval.months() != 0;
        String rest = interval.timed()
                ? " "
                        + BigDecimal.valueOf(interval.micros(), 6)
                                .stripTrailingZeros()
                                .toPlainString() + " SECOND"
                : interval.micros() != 0 || !hasMonths ? " " + interval.micros() / Days.MICROS_PER_DAY + " DAY" : "";
        return "INTERVAL" + (hasMonths ? " " + interval.months() + " MONTH" : "") + rest;
    }

    private static List<Expression> withNamedType(Call call) {
        List<Expression> arguments = new ArrayList<>(call.arguments());
        if (arguments.get(call.typeArgument()) instanceof Conversion typed) {
            arguments.set(call.typeArgument(), Expressions.literal(TypeNames.sql(typed.type())));
        }
        return arguments;
    }

    /**
     * Turns the unit of {@code timestampadd} or {@code timestampdiff} into a bare word, since Spark accepts no string.
     */
    private static List<Expression> withBareUnit(Call call) {
        if (!List.of("timestampadd", "timestampdiff").contains(call.name())
                || call.arguments().isEmpty()
                || !(call.arguments().get(0) instanceof Literal unit)) {
            return call.arguments();
        }
        List<Expression> arguments = new ArrayList<>(call.arguments());
        arguments.set(0, unit.parameter() ? unit : Expressions.column(String.valueOf(unit.value())));
        return arguments;
    }
}
