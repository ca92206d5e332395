package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StringType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds LIKE, {@code startswith}, {@code endswith}, {@code contains} and the regular expression functions. */
final class TextMatching {
    private static final DataType STRING = StringType.STRING;
    private static final DataType BOOLEAN = BooleanType.BOOLEAN;
    /** The estimated heap overhead of each string that {@code split} returns, for checking the row size limit. */
    private static final int PART_BYTES = 32;

    private static final int PATTERN_BYTES_PER_CHARACTER = 32;

    /** A function of the text, its compiled pattern and all the arguments. */
    @FunctionalInterface
    private interface RegexBody {
        Object apply(String text, Pattern pattern, Object[] values);
    }

    private TextMatching() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "like" -> like(call.count(2, 3).as(0, STRING), call.as(1, STRING), escape(call));
            case "ilike" ->
                like(
                        TextFunctions.lower(call.count(2, 3).as(0, STRING)),
                        TextFunctions.lower(call.as(1, STRING)),
                        escape(call));
            case "startswith" -> contains(call, "", "%", String::startsWith);
            case "endswith" -> contains(call, "%", "", String::endsWith);
            case "contains" -> contains(call, "%", "%", String::contains);
            case "rlike", "regexp", "regexp_like" ->
                regex(
                        call,
                        BOOLEAN,
                        call.typed(STRING, STRING),
                        (text, pattern, values) ->
                                pattern.matcher(new CancellableText(text)).find());
            case "regexp_replace" -> regex(call, STRING, call.typed(STRING, STRING, STRING), TextMatching::replace);
            case "regexp_extract" ->
                regex(call, STRING, call.typed(2, STRING, STRING, IntegerType.INTEGER), TextMatching::extract);
            case "split" ->
                regex(
                        call,
                        new ArrayType(STRING, false),
                        call.typed(2, STRING, STRING, IntegerType.INTEGER),
                        TextMatching::split);
            default -> null;
        };
    }

    private static int escape(Arguments call) {
        String escape = call.size() == 2 ? "\\" : String.valueOf(call.constant(2, STRING));
        if (escape.length() != 1) {
            throw new InvalidCallException("ESCAPE takes one character.");
        }
        return escape.charAt(0);
    }

    private static Node like(Node text, Node pattern, int escape) {
        if (pattern instanceof Constant constant && constant.value() instanceof String fixed) {
            try {
                return ValueTest.of(text, new LikePattern(fixed, escape));
            } catch (IllegalArgumentException e) {
                throw new InvalidCallException("\"" + fixed + "\" is not valid: " + e.getMessage() + ".", e);
            }
        }
        return Rowwise.of("like", BOOLEAN, List.of(text, pattern), values -> {
            byte[] bytes = ((String) values[0]).getBytes(StandardCharsets.UTF_8);
            return new LikePattern((String) values[1], escape).matches(bytes, 0, bytes.length);
        });
    }

    private static Node contains(Arguments call, String before, String after, BiPredicate<String, String> ofBytes) {
        if (call.count(2).nodes().stream().anyMatch(side -> side.kind == Kind.BINARY)) {
            List<Node> sides = IntStream.range(0, 2)
                    .mapToObj(i -> Coercion.cast(TextFunctions.textOrBinary(call, i), BinaryType.BINARY))
                    .toList();
            // Latin-1 maps each byte to one character, so String's methods compare the bytes exactly.
            return Rowwise.of(
                    call.name(),
                    BOOLEAN,
                    sides,
                    values -> ofBytes.test(
                            new String((byte[]) values[0], StandardCharsets.ISO_8859_1),
                            new String((byte[]) values[1], StandardCharsets.ISO_8859_1)));
        }
        List<Node> sides = call.typed(STRING, STRING);
        return like(
                sides.get(0),
                Rowwise.of(
                        call.name(),
                        STRING,
                        sides.subList(1, 2),
                        values -> before + LikePattern.quote((String) values[0]) + after),
                '\\');
    }

    private static Node regex(Arguments call, DataType type, List<Node> arguments, RegexBody body) {
        Pattern fixed = compile(arguments.get(1));
        return Rowwise.of(call.name(), type, arguments, values -> {
            try {
                return body.apply((String) values[0], fixed != null ? fixed : compile((String) values[1]), values);
            } catch (IndexOutOfBoundsException e) {
                throw new IllegalArgumentException("the pattern has no such group", e);
            } catch (StackOverflowError e) {
                // Java's engine recurses for each repetition of a group.
                throw new IllegalArgumentException("the text is too long for this regular expression", e);
            }
        });
    }

    private static @Nullable Pattern compile(Node pattern) {
        try {
            return pattern instanceof Constant constant && constant.value() instanceof String text
                    ? compile(text)
                    : null;
        } catch (PatternSyntaxException e) {
            throw new InvalidCallException(
                    "\"" + e.getPattern() + "\" is not a regular expression: " + e.getDescription() + ".", e);
        }
    }

    private static Pattern compile(String pattern) {
        HeapLimit.require("the parsed pattern takes", (long) PATTERN_BYTES_PER_CHARACTER * pattern.length());
        return Pattern.compile(pattern);
    }

    private static Object replace(String text, Pattern pattern, Object[] values) {
        String replacement = (String) values[2];
        var match = pattern.matcher(new CancellableText(text));
        if (!match.find()) {
            return text;
        }
        long references = replacement.indexOf('$') < 0
                ? 0
                : replacement.chars().filter(character -> character == '$').count();
        StringBuilder result = new StringBuilder(text.length());
        do {
            int longestGroup = 0;
            for (int group = 0; group <= match.groupCount() && references > 2; group++) {
                longestGroup = Math.max(longestGroup, match.end(group) - match.start(group));
            }
            HeapLimit.requireValue("the result grows to", result.length() + references * longestGroup);
            match.appendReplacement(result, replacement);
        } while (match.find());
        Rowwise.requireResult(result.length());
        return match.appendTail(result).toString();
    }

    private static Object extract(String text, Pattern pattern, Object[] values) {
        var match = pattern.matcher(new CancellableText(text));
        return match.find() ? Objects.requireNonNullElse(match.group(values.length > 2 ? (int) values[2] : 1), "") : "";
    }

    private static Object split(String text, Pattern pattern, Object[] values) {
        int limit = values.length > 2 && (int) values[2] > 0 ? (int) values[2] : -1;
        if (text.length() > HeapLimit.ROW_BYTES / PART_BYTES) {
            long parts = pattern.matcher(new CancellableText(text))
                    .results()
                    .limit(limit < 0 ? Long.MAX_VALUE : limit)
                    .count();
            HeapLimit.require("the parts take", parts * PART_BYTES);
        }
        if (!pattern.pattern().isEmpty() || text.isEmpty()) {
            return Arrays.asList(pattern.split(new CancellableText(text), limit));
        }
        int characters = text.codePointCount(0, text.length());
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int left = limit < 0 ? characters : Math.min(limit, characters); left > 0; left--) {
            int end = left == 1 ? text.length() : text.offsetByCodePoints(start, 1);
            parts.add(text.substring(start, end));
            start = end;
        }
        return parts;
    }
}
