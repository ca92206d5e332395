package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Conversion;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Interval;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.expression.SqlText;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an expression into a tree of {@link Node}s: it resolves column names, checks types, inserts implicit casts and
 * folds constants.
 */
final class Binder {
    private static final int LONGEST_QUOTE = 200;
    private static final List<String> COMPARISONS = List.of("=", "!=", "<", "<=", ">", ">=", "<=>", "between");
    private static final List<String> NULL_TESTS = List.of("isnull", "isnotnull");
    private static final List<DataType> NAMED_CASTS = List.of(
            BooleanType.BOOLEAN,
            ByteType.BYTE,
            ShortType.SHORT,
            IntegerType.INTEGER,
            LongType.LONG,
            FloatType.FLOAT,
            DoubleType.DOUBLE,
            DateType.DATE,
            TimestampType.TIMESTAMP,
            StringType.STRING,
            BinaryType.BINARY);

    private final Names names;

    Binder(Names names) {
        this.names = names;
    }

    Node value(Expression expression) {
        return bindWhole(expression, false);
    }

    Node condition(Expression expression) {
        return bindWhole(expression, true);
    }

    private Node bindWhole(Expression expression, boolean isCondition) {
        try {
            Node node = bind(expression);
            raiseConstantErrors(node);
            if (isCondition && node.isRandom()) {
                throw new UnsupportedFeatureException(
                        "Silt does not run uuid() in a condition, which must give the same answer each time that it is tested."
                                + " For a sample, test a hash, as in pmod(xxhash64(id), 100) = 0.");
            }
            return isCondition ? Coercion.condition(node) : node;
        } catch (UnsupportedFeatureException e) {
            throw e;
        } catch (SiltException e) {
            String text = SqlText.of(expression, true);
            throw new InvalidCallException(
                    "In " + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + ": "
                            + e.getMessage(),
                    e);
        }
    }

    /**
     * Raises the errors of constant subexpressions, such as {@code 1 / 0}, at bind time. Those inside a CASE branch are
     * left until a row takes that branch.
     */
    private static void raiseConstantErrors(Node node) {
        if (node.isFixed()) {
            node.evaluateRow(Frame.constant());
        } else {
            node.unconditionalArguments().forEach(Binder::raiseConstantErrors);
        }
    }

    private Node bind(Expression expression) {
        if (expression instanceof Column column) {
            return names.resolve(column.path());
        } else if (expression instanceof Literal literal) {
            return literal.value() instanceof List<?> values
                    ? function("array", constants(values))
                    : Constant.literal(literal.value());
        } else if (expression instanceof Conversion conversion) {
            return bindCast(conversion);
        } else if (expression instanceof Call call) {
            return bindCall(
                    call.name(), call.name().equals("or") ? mergeEqualities(call.arguments()) : call.arguments());
        }
        throw new InvalidCallException(
                "Silt does not run intervals as values. An interval can only be added to or subtracted from a date or timestamp.");
    }

    /** Binds a cast. A cast of {@code v:a} converts the value at that path directly, with no intermediate variant. */
    private Node bindCast(Conversion cast) {
        if (cast.value() instanceof Call get
                && get.name().equals("variant_get")
                && get.arguments().size() == 2) {
            List<Node> nodes =
                    List.of(bind(get.arguments().get(0)), bind(get.arguments().get(1)), Constant.nullOf(cast.type()));
            return function(cast.orNull() ? "try_variant_get" : "variant_get", nodes);
        }
        return Coercion.cast(bind(cast.value()), cast.type(), cast.orNull());
    }

    private Node bindCall(String name, List<Expression> arguments) {
        if (arguments.size() == 2 && (name.equals("+") || name.equals("-"))) {
            if (arguments.get(1) instanceof Interval interval) {
                return DateArithmetic.addInterval(bind(arguments.get(0)), interval, name.equals("-"));
            } else if (arguments.get(0) instanceof Interval interval && name.equals("+")) {
                return DateArithmetic.addInterval(bind(arguments.get(1)), interval, false);
            }
        }
        if (COMPARISONS.contains(name) && arguments.stream().anyMatch(Interval.class::isInstance)) {
            return function(name, arguments.stream().map(this::duration).toList());
        }
        List<Node> nodes = new ArrayList<>(arguments.size());
        boolean compares = name.equals("in") || COMPARISONS.contains(name);
        for (Expression argument : compares ? CharAndCollation.padded(arguments, this::bind) : arguments) {
            if (name.equals("in")
                    && !nodes.isEmpty()
                    && argument instanceof Literal literal
                    && literal.value() instanceof List<?> values) {
                nodes.addAll(constants(values));
            } else {
                Node node = bind(argument);
                if (argument instanceof Column && node instanceof ColumnNode column && !NULL_TESTS.contains(name)) {
                    CharAndCollation.refuseCollation(column);
                }
                nodes.add(node);
            }
        }
        return function(name, nodes);
    }

    /** An interval without months, or the difference of two times, in microseconds. */
    private Node duration(Expression expression) {
        if (expression instanceof Interval interval && interval.months() == 0) {
            return Constant.literal(interval.micros());
        }
        if (expression instanceof Call call
                && call.name().equals("-")
                && call.arguments().size() == 2) {
            return DateArithmetic.microsBetween(
                    bind(call.arguments().get(0)), bind(call.arguments().get(1)));
        }
        throw new InvalidCallException(
                "An interval can be compared only with the difference of two dates or timestamps, and only in weeks or smaller units.");
    }

    private static Node function(String name, List<Node> nodes) {
        Arguments call = new Arguments(name, nodes);
        UnsupportedNames.refuseOverload(call);
        Node node = Comparisons.bind(call);
        node = node != null ? node : Conditionals.bind(call);
        node = node != null ? node : Arithmetic.bind(call);
        node = node != null ? node : castByName(call);
        node = node != null ? node : DateFunctions.bind(call);
        node = node != null ? node : DateArithmetic.bind(call);
        node = node != null ? node : TextMatching.bind(call);
        node = node != null ? node : TextFunctions.bind(call);
        node = node != null ? node : BinaryFunctions.bind(call);
        node = node != null ? node : MathFunctions.bind(call);
        node = node != null ? node : NestedFunctions.bind(call);
        node = node != null ? node : JsonFunctions.bind(call);
        node = node != null ? node : VariantFunctions.bind(call);

        if (node == null) {
            throw UnsupportedNames.function(name);
        }
        return node;
    }

    /** A type's name is also a function, as in {@code date(ts)}. */
    private static @Nullable Node castByName(Arguments call) {
        for (DataType type : NAMED_CASTS) {
            if (TypeNames.sql(type).equalsIgnoreCase(call.name())) {
                return Coercion.cast(call.count(1).get(0), type);
            }
        }
        return null;
    }

    private static List<Node> constants(List<?> values) {
        List<Node> nodes = new ArrayList<>(values.size());
        for (Object value : values) {
            nodes.add(Constant.literal(value));
        }
        return nodes;
    }

    /** Turns consecutive equalities such as {@code a = 1 OR a = 2} into an IN, which needs one pass over the rows. */
    private List<Expression> mergeEqualities(List<Expression> conditions) {
        List<Expression> merged = new ArrayList<>();
        int start = 0;
        while (start < conditions.size()) {
            Expression first = conditions.get(start);
            List<Object> key = equalityKey(first);
            List<Expression> values = new ArrayList<>();
            for (int i = start;
                    key != null && i < conditions.size() && key.equals(equalityKey(conditions.get(i)));
                    i++) {
                values.add(conditions.get(i).arguments().get(1));
            }
            merged.add(values.size() > 1 ? first.arguments().get(0).in(values) : first);
            start += Math.max(1, values.size());
        }
        return merged;
    }

    /**
     * Returns the column and the literal's type if the condition is {@code column = literal}, and otherwise null.
     * Decimal columns are left out, because IN coerces decimals by other rules than {@code =} does.
     */
    private @Nullable List<Object> equalityKey(Expression condition) {
        List<Expression> sides = condition.arguments();
        if (condition instanceof Call call
                && call.name().equals("=")
                && sides.size() == 2
                && sides.get(0) instanceof Column column
                && sides.get(1) instanceof Literal literal
                && !Cast.isDecimal(bind(column).kind)) {
            Object value = literal.value();
            return value == null || value instanceof List ? null : List.of(column, Literal.typeOf(value));
        }
        return null;
    }
}
