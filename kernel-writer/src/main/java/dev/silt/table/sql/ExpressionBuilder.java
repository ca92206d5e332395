package dev.silt.table.sql;

import static dev.silt.columnar.expression.Expressions.call;

import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Conversion;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Interval;
import dev.silt.columnar.expression.Literal;
import dev.silt.table.sql.ExpressionGrammarParser.BetweenContext;
import dev.silt.table.sql.ExpressionGrammarParser.BracketsContext;
import dev.silt.table.sql.ExpressionGrammarParser.CaseContext;
import dev.silt.table.sql.ExpressionGrammarParser.CastContext;
import dev.silt.table.sql.ExpressionGrammarParser.ColumnContext;
import dev.silt.table.sql.ExpressionGrammarParser.ConjunctionContext;
import dev.silt.table.sql.ExpressionGrammarParser.DistinctFromContext;
import dev.silt.table.sql.ExpressionGrammarParser.ExpressionContext;
import dev.silt.table.sql.ExpressionGrammarParser.ExtractContext;
import dev.silt.table.sql.ExpressionGrammarParser.FunctionContext;
import dev.silt.table.sql.ExpressionGrammarParser.InContext;
import dev.silt.table.sql.ExpressionGrammarParser.IntervalContext;
import dev.silt.table.sql.ExpressionGrammarParser.IsContext;
import dev.silt.table.sql.ExpressionGrammarParser.KeywordContext;
import dev.silt.table.sql.ExpressionGrammarParser.LikeContext;
import dev.silt.table.sql.ExpressionGrammarParser.NegationContext;
import dev.silt.table.sql.ExpressionGrammarParser.NumberContext;
import dev.silt.table.sql.ExpressionGrammarParser.OperandContext;
import dev.silt.table.sql.ExpressionGrammarParser.ParameterContext;
import dev.silt.table.sql.ExpressionGrammarParser.PredicateContext;
import dev.silt.table.sql.ExpressionGrammarParser.StringContext;
import dev.silt.table.sql.ExpressionGrammarParser.SuffixContext;
import dev.silt.table.sql.ExpressionGrammarParser.TypedLiteralContext;
import dev.silt.table.sql.ExpressionGrammarParser.ValueContext;
import dev.silt.table.sql.ExpressionGrammarParser.WhenContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.BufferedTokenStream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns a parse tree into an expression. */
final class ExpressionBuilder extends ExpressionGrammarBaseVisitor<Expression> {
    /** The value of each {@code ?}, by its character offset in the text. */
    private final Map<Integer, Expression> parameters;

    /**
     * The value of {@code now()}, fixed at parse time so that pruning and filtering use the same instant. It is null
     * for an expression that a table will store, where {@code now()} is not allowed.
     */
    private final @Nullable Instant now;

    private ExpressionBuilder(Map<Integer, Expression> parameters, @Nullable Instant now) {
        this.parameters = parameters;
        this.now = now;
    }

    /** A builder for the text that a parser is about to read, with a value for each {@code ?} in it. */
    static ExpressionBuilder of(Parser parser, @Nullable Object[] parameters) {
        BufferedTokenStream tokens = (BufferedTokenStream) parser.getTokenStream();
        tokens.fill();
        List<Token> marks = new ArrayList<>();
        for (Token token : tokens.getTokens()) {
            if (parser.getVocabulary().getDisplayName(token.getType()).equals("'?'")) {
                marks.add(token);
            }
        }
        if (marks.size() != parameters.length) {
            throw SqlErrors.at(
                    tokens.get(0),
                    "it has " + marks.size() + " ? marks, but " + parameters.length + " values were given");
        }
        Map<Integer, Expression> bound = new HashMap<>();
        for (int i = 0; i < parameters.length; i++) {
            Expression value = parameters[i] instanceof Expression given ? given : Expressions.literal(parameters[i]);
            bound.put(
                    marks.get(i).getStartIndex(),
                    value instanceof Literal literal ? new Literal(literal.value(), true) : value);
        }
        return new ExpressionBuilder(bound, Instant.now());
    }

    /** The time of the statement. */
    Instant now() {
        return Objects.requireNonNull(now);
    }

    ExpressionBuilder at(Instant time) {
        return new ExpressionBuilder(parameters, time);
    }

    static ExpressionBuilder stored() {
        return new ExpressionBuilder(Map.of(), null);
    }

    @Override
    public Expression visitExpression(ExpressionContext context) {
        return Expressions.or(all(context.conjunction()));
    }

    @Override
    public Expression visitConjunction(ConjunctionContext context) {
        return Expressions.and(all(context.negation()));
    }

    @Override
    public Expression visitNegation(NegationContext context) {
        Expression result = visit(context.value());
        PredicateContext predicate = context.predicate();
        if (predicate != null) {
            result = predicate(result, predicate, predicate.getToken(ExpressionGrammarLexer.NOT, 0) != null);
        }
        for (int i = 0; i < context.nots.size(); i++) {
            result = Expressions.not(result);
        }
        return result;
    }

    private Expression predicate(Expression value, PredicateContext context, boolean negated) {
        Expression test;
        if (context instanceof BetweenContext between) {
            test = value.between(visit(between.value(0)), visit(between.value(1)));
        } else if (context instanceof InContext in) {
            test = value.in(all(in.expression()));
        } else if (context instanceof LikeContext like) {
            String name = like.RLIKE() != null ? "rlike" : like.kind.getText();
            if (like.RLIKE() == null
                    && like.ESCAPE() == null
                    && like.value().operators.isEmpty()
                    && like.value().operand(0).primary() instanceof FunctionContext list
                    && Set.of("any", "some", "all")
                            .contains(list.name().getText().toLowerCase(Locale.ROOT))
                    && list.getSourceInterval().equals(like.value().getSourceInterval())) {
                return quantifiedLike(name, value, list, negated);
            }
            test = like.ESCAPE() == null
                    ? call(name, value, visit(like.value()))
                    : call(
                            name,
                            value,
                            visit(like.value()),
                            Literals.string(like.STRING().getSymbol()));
        } else if (context instanceof IsContext is) {
            if (is.TRUE() == null && is.FALSE() == null) {
                return negated ? value.isNotNull() : value.isNull();
            }
            test = value.nullSafeEqualTo(is.TRUE() != null);
        } else {
            Expression same = value.nullSafeEqualTo(visit(((DistinctFromContext) context).value()));
            return negated ? same : Expressions.not(same);
        }
        return negated ? Expressions.not(test) : test;
    }

    /** {@code LIKE ANY (patterns)} or {@code LIKE ALL (patterns)}. As in Spark, a NOT applies to each pattern. */
    private Expression quantifiedLike(String operator, Expression value, FunctionContext list, boolean negated) {
        if (list.expression().isEmpty() || list.DISTINCT() != null || list.FILTER() != null) {
            throw SqlErrors.at(list.getStart(), "a list of patterns must follow");
        }
        List<Expression> tests = new ArrayList<>();
        for (Expression pattern : all(list.expression())) {
            Expression test = call(operator, value, pattern);
            tests.add(negated ? Expressions.not(test) : test);
        }
        return list.name().getText().equalsIgnoreCase("all") ? Expressions.and(tests) : Expressions.or(tests);
    }

    @Override
    public Expression visitValue(ValueContext context) {
        Iterator<OperandContext> operands = context.operand().iterator();
        return climb(visit(operands.next()), operands, new ArrayDeque<>(context.operators), 0);
    }

    /**
     * Precedence climbing: consumes, from left to right, the operators whose precedence is at least {@code loosest}.
     */
    private Expression climb(Expression first, Iterator<OperandContext> operands, Deque<Token> operators, int loosest) {
        Expression left = first;
        while (!operators.isEmpty() && precedence(operators.getFirst()) >= loosest) {
            Token operator = operators.removeFirst();
            Expression right = climb(visit(operands.next()), operands, operators, precedence(operator) + 1);
            String name = switch (operator.getText()) {
                case "==" -> "=";
                case "<>" -> "!=";
                case "||" -> "concat";
                default -> operator.getText();
            };
            left = call(name, left, right);
        }
        return left;
    }

    private static int precedence(Token operator) {
        return switch (operator.getText().toLowerCase(Locale.ROOT)) {
            case "*", "/", "%", "div" -> 5;
            case "+", "-", "||" -> 4;
            case "&" -> 3;
            case "^" -> 2;
            case "|" -> 1;
            default -> 0;
        };
    }

    @Override
    public Expression visitOperand(OperandContext context) {
        int signs = context.signs.size();
        Expression result;
        // Parse a minus sign as part of the number, since the smallest BIGINT has no positive counterpart.
        if (signs > 0
                && context.signs.get(signs - 1).getText().equals("-")
                && context.primary() instanceof NumberContext number) {
            result = Literals.number(number.getStart(), true);
            signs--;
        } else {
            result = visit(context.primary());
        }
        for (SuffixContext suffix : context.suffix()) {
            result = suffixed(result, suffix);
        }
        for (int i = signs - 1; i >= 0; i--) {
            boolean minus = context.signs.get(i).getText().equals("-");
            result = result instanceof Interval interval
                    ? minus ? interval.negated() : interval
                    : call(minus ? "negative" : "positive", result);
        }
        return result;
    }

    private Expression suffixed(Expression value, SuffixContext suffix) {
        if (suffix.type() != null) {
            return value.cast(TypeBuilder.castTarget(suffix.type()));
        } else if (suffix.variantPath() != null) {
            return VariantSyntax.extraction(value, suffix.variantPath());
        } else if (suffix.expression() != null) {
            return call("[]", value, visit(suffix.expression()));
        }
        String name = Literals.name(suffix.anyName());
        return value instanceof Column column && column.path().names().size() < Expression.MAX_DEPTH
                ? Expressions.column(column.path().child(name))
                : call(".", value, name);
    }

    @Override
    public Expression visitNumber(NumberContext context) {
        return Literals.number(context.getStart(), false);
    }

    @Override
    public Expression visitString(StringContext context) {
        return Expressions.literal(context.STRING().stream()
                .map(part -> Literals.string(part.getSymbol()))
                .collect(Collectors.joining()));
    }

    @Override
    public Expression visitKeyword(KeywordContext context) {
        return Expressions.literal(context.NULL() != null ? null : context.TRUE() != null);
    }

    @Override
    public Expression visitParameter(ParameterContext context) {
        Expression value = parameters.get(context.getStart().getStartIndex());
        if (value == null) {
            throw SqlErrors.at(context.getStart(), "a formula that the table stores cannot have a parameter");
        }
        return value;
    }

    @Override
    public Expression visitInterval(IntervalContext context) {
        return Intervals.read(context);
    }

    @Override
    public Expression visitTypedLiteral(TypedLiteralContext context) {
        return Literals.typed(context.WORD().getSymbol(), context.STRING().getSymbol());
    }

    @Override
    public Expression visitCase(CaseContext context) {
        Expression subject = context.subject == null ? null : visit(context.subject);
        List<Expression> arguments = new ArrayList<>();
        for (WhenContext when : context.when()) {
            Expression condition = visit(when.expression(0));
            arguments.add(subject == null ? condition : subject.equalTo(condition));
            arguments.add(visit(when.expression(1)));
        }
        if (context.otherwise != null) {
            arguments.add(visit(context.otherwise));
        }
        return new Call("case", arguments);
    }

    @Override
    public Expression visitCast(CastContext context) {
        return new Conversion(
                visit(context.expression()), TypeBuilder.castTarget(context.type()), context.TRY_CAST() != null);
    }

    @Override
    public Expression visitExtract(ExtractContext context) {
        return call("date_part", context.WORD().getText(), visit(context.value()));
    }

    @Override
    public Expression visitFunction(FunctionContext context) {
        String name = Literals.name(context.name());
        if (context.star != null && !name.equalsIgnoreCase("count")) {
            throw SqlErrors.lacking(context.star, "* as an argument of " + name, "List the columns.");
        }
        UnsupportedFunctions.refuse(name, context.getStart());
        List<Expression> arguments = context.star != null ? List.of(Expressions.literal(1)) : all(context.expression());
        Call call = new Call(name, context.DISTINCT() != null ? List.of(new Call(Sql.DISTINCT, arguments)) : arguments);
        if (context.where() != null) {
            return call(Sql.FILTER, call, visit(context.where().expression()));
        }
        if (call.arguments().size() == 3
                && call.name().matches("(timestamp|date_?)(add|diff)")
                && call.arguments().get(0) instanceof Column unit) {
            return call(
                    call.name().endsWith("add") ? "timestampadd" : "timestampdiff",
                    unit.path().toString(),
                    call.arguments().get(1),
                    call.arguments().get(2));
        }
        // Make it a cast, because Spark derives partition filters from a generated column that is a cast to DATE.
        if (call.arguments().size() == 1
                && (call.name().equals("date") || call.name().equals("to_date"))) {
            return Expressions.date(call.arguments().get(0));
        }
        return call.arguments().isEmpty()
                        && Set.of("now", "current_timestamp", "current_date").contains(call.name())
                ? currentTime(call.name(), context)
                : call.typeArgument() < 0 ? call : VariantSyntax.withParsedType(call, context.getStart());
    }

    @Override
    public Expression visitColumn(ColumnContext context) {
        String word = context.getText().toLowerCase(Locale.ROOT);
        return word.equals("current_timestamp") || word.equals("current_date")
                ? currentTime(word, context)
                : Expressions.column(Literals.name(context.name()));
    }

    @Override
    public Expression visitBrackets(BracketsContext context) {
        List<Expression> values = all(context.expression());
        List<Expression> fields = new ArrayList<>();
        for (Expression value : values) {
            fields.add(Expressions.literal("col" + (fields.size() / 2 + 1)));
            fields.add(value);
        }
        return values.size() == 1 ? values.get(0) : new Call("named_struct", fields);
    }

    private Expression currentTime(String name, ParserRuleContext place) {
        if (now == null) {
            throw SqlErrors.at(place.getStart(), "a formula that the table stores cannot depend on the time");
        }
        return Expressions.literal(name.equals("current_date") ? LocalDate.ofInstant(now, ZoneOffset.UTC) : now);
    }

    private List<Expression> all(List<? extends ParserRuleContext> contexts) {
        List<Expression> expressions = new ArrayList<>(contexts.size());
        for (ParserRuleContext context : contexts) {
            expressions.add(visit(context));
        }
        return expressions;
    }
}
