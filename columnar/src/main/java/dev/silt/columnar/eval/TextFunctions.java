package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Binds the string functions. Positions count characters, from 1. */
final class TextFunctions {
    private static final DataType STRING = StringType.STRING;
    private static final DataType INT = IntegerType.INTEGER;

    private TextFunctions() {}

    static @Nullable Node bind(Arguments call) {
        String name = call.name();
        return switch (name) {
            case "lower", "lcase" -> lower(call.typed(STRING).get(0));
            case "upper", "ucase" ->
                Rowwise.of(name, STRING, call.typed(STRING), values -> ((String) values[0]).toUpperCase(Locale.ROOT));
            case "initcap" -> Rowwise.of(name, STRING, call.typed(STRING), values -> capitalize((String) values[0]));
            case "length", "len", "char_length", "character_length" ->
                TextKernels.length(textOrBinary(call.count(1)), true);
            case "octet_length" -> TextKernels.length(textOrBinary(call.count(1)), false);
            case "substring", "substr" ->
                TextKernels.substring(
                        textOrBinary(call.count(2, 3)),
                        call.as(1, INT),
                        call.size() > 2 ? call.as(2, INT) : Constant.literal(Integer.MAX_VALUE));
            case "left" -> TextKernels.substring(textOrBinary(call.count(2)), Constant.literal(1), call.as(1, INT));
            case "right" ->
                TextKernels.substring(
                        call.count(2).as(0, STRING),
                        Rowwise.of(name, INT, List.of(call.as(1, INT)), values -> -Math.max(0, (int) values[0])),
                        rightLength(call.as(1, INT)));
            case "concat" -> concat(call.count(1, Integer.MAX_VALUE));
            case "concat_ws" -> TextKernels.join(all(call.count(1, Integer.MAX_VALUE), STRING));
            case "trim" -> trim(call, 1, true, true);
            case "btrim" -> trim(call, 0, true, true);
            case "ltrim" -> trim(call, 1, true, false);
            case "rtrim" -> trim(call, 1, false, true);
            case "lpad", "rpad" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(2, STRING, INT, STRING),
                        values -> pad(
                                (String) values[0],
                                (int) values[1],
                                values.length > 2 ? (String) values[2] : " ",
                                name.equals("lpad")));
            case "repeat" ->
                Rowwise.of(
                        name, STRING, call.typed(STRING, INT), values -> repeat((String) values[0], (int) values[1]));
            case "reverse" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(STRING),
                        values ->
                                new StringBuilder((String) values[0]).reverse().toString());
            case "replace" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(2, STRING, STRING, STRING),
                        values -> replace(
                                (String) values[0], (String) values[1], values.length > 2 ? (String) values[2] : ""));
            case "translate" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(STRING, STRING, STRING),
                        values -> translate((String) values[0], (String) values[1], (String) values[2]));
            case "instr" ->
                Rowwise.of(
                        name,
                        INT,
                        call.typed(STRING, STRING),
                        values -> locate((String) values[1], (String) values[0], 1));
            case "locate", "position" -> locate(call.typed(2, STRING, STRING, INT));
            case "split_part" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(STRING, STRING, INT),
                        values -> splitPart((String) values[0], (String) values[1], (int) values[2]));
            case "substring_index" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(STRING, STRING, INT),
                        values -> substringIndex((String) values[0], (String) values[1], (int) values[2]));
            case "ascii" ->
                Rowwise.of(
                        name,
                        INT,
                        call.typed(STRING),
                        values -> values[0].equals("") ? 0 : ((String) values[0]).codePointAt(0));
            case "char", "chr" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(LongType.LONG),
                        values -> (long) values[0] < 0 ? "" : Character.toString((int) ((long) values[0] & 0xff)));
            default -> null;
        };
    }

    static Node lower(Node text) {
        return Rowwise.of("lower", STRING, List.of(text), values -> ((String) values[0]).toLowerCase(Locale.ROOT));
    }

    private static Node textOrBinary(Arguments call) {
        return textOrBinary(call, 0);
    }

    static Node textOrBinary(Arguments call, int index) {
        return call.get(index).kind == Kind.BINARY ? call.get(index) : call.as(index, STRING);
    }

    private static Node rightLength(Node count) {
        return Rowwise.of("right", INT, List.of(count), values -> (int) values[0] > 0 ? Integer.MAX_VALUE : 0);
    }

    private static Node concat(Arguments call) {
        return TextKernels.concat(
                call.nodes().stream().allMatch(node -> node.kind == Kind.BINARY) ? call.nodes() : all(call, STRING));
    }

    private static List<Node> all(Arguments call, DataType type) {
        return call.nodes().stream().map(node -> Coercion.implicit(node, type)).toList();
    }

    /** With two arguments the text is at {@code textIndex}, and the other holds the characters to remove. */
    private static Node trim(Arguments call, int textIndex, boolean leading, boolean trailing) {
        return Rowwise.of(call.name(), STRING, call.typed(1, STRING, STRING), values -> {
            String text = (String) values[values.length > 1 ? textIndex : 0];
            String removed = values.length > 1 ? (String) values[1 - textIndex] : " ";
            int start = 0;
            int end = text.length();
            while (leading && start < end && removed.indexOf(text.codePointAt(start)) >= 0) {
                start = text.offsetByCodePoints(start, 1);
            }
            while (trailing && start < end && removed.indexOf(text.codePointBefore(end)) >= 0) {
                end = text.offsetByCodePoints(end, -1);
            }
            return text.substring(start, end);
        });
    }

    private static String capitalize(String text) {
        StringBuilder result = new StringBuilder();
        text.toLowerCase(Locale.ROOT).codePoints().forEach(character -> {
            boolean startsWord = result.isEmpty() || result.charAt(result.length() - 1) == ' ';
            result.appendCodePoint(startsWord ? Character.toTitleCase(character) : character);
        });
        return result.toString();
    }

    private static String pad(String text, int length, String filler, boolean onLeft) {
        int missing = Math.max(0, length) - characters(text);
        if (missing <= 0 || filler.isEmpty()) {
            return first(text, length);
        }
        String padding = first(repeat(filler, (missing - 1) / characters(filler) + 1), missing);
        return onLeft ? padding + text : text + padding;
    }

    private static String repeat(String text, int times) {
        Rowwise.requireResult(utf8Length(text) * times);
        return text.repeat(Math.max(0, times));
    }

    private static String replace(String text, String from, String to) {
        if (from.isEmpty()) {
            return text;
        }
        // Count the matches only if the result could be large, assuming three UTF-8 bytes for each char.
        if (3L * text.length() * Math.max(1, to.length()) > Parts.VECTOR_BYTES) {
            Rowwise.requireResult(utf8Length(text) + occurrences(text, from) * (utf8Length(to) - utf8Length(from)));
        }
        return text.replace(from, to);
    }

    private static int occurrences(String text, String part) {
        int count = 0;
        for (int at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length())) {
            count++;
        }
        return count;
    }

    private static long utf8Length(String text) {
        long bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            bytes += unit < 0x80 ? 0 : unit < 0x800 || Character.isSurrogate(unit) ? 1 : 2;
        }
        return bytes;
    }

    private static String translate(String text, String from, String to) {
        int[] replacements = to.codePoints().toArray();
        StringBuilder result = new StringBuilder();
        text.codePoints().forEach(character -> {
            int found = from.indexOf(character);
            if (found < 0) {
                result.appendCodePoint(character);
            } else if (from.codePointCount(0, found) < replacements.length) {
                result.appendCodePoint(replacements[from.codePointCount(0, found)]);
            }
        });
        return result.toString();
    }

    /** Binds {@code locate}. A null start position gives 0, whatever the other arguments are. */
    private static Node locate(List<Node> arguments) {
        Node position = Rowwise.of(
                "locate",
                INT,
                arguments,
                values -> locate((String) values[0], (String) values[1], values.length > 2 ? (int) values[2] : 1));
        return arguments.size() == 2
                ? position
                : Conditionals.choose(List.of(NullTest.isNull(arguments.get(2)), Constant.literal(0), position));
    }

    private static int locate(String part, String text, int from) {
        if (from < 1 || part.isEmpty()) {
            return from < 1 ? 0 : 1;
        }
        int found = text.indexOf(part, first(text, from - 1).length());
        return found < 0 ? 0 : text.codePointCount(0, found) + 1;
    }

    private static String splitPart(String text, String delimiter, int number) {
        if (number == 0) {
            throw new IllegalArgumentException("parts are numbered from 1");
        }
        int parts = delimiter.isEmpty() ? 1 : occurrences(text, delimiter) + 1;
        int index = number > 0 ? number - 1 : parts + number;
        if (index < 0 || index >= parts) {
            return "";
        }
        int start = 0;
        for (int part = 0; part < index; part++) {
            start = text.indexOf(delimiter, start) + delimiter.length();
        }
        return text.substring(start, index == parts - 1 ? text.length() : text.indexOf(delimiter, start));
    }

    private static String substringIndex(String text, String delimiter, int count) {
        if (count == 0 || delimiter.isEmpty()) {
            return "";
        }
        int at = count > 0 ? -1 : text.length() - delimiter.length() + 1;
        for (long left = Math.abs((long) count); left > 0; left--) {
            at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
            if (at < 0) {
                return text;
            }
        }
        return count > 0 ? text.substring(0, at) : text.substring(at + delimiter.length());
    }

    private static String first(String text, int count) {
        return text.substring(0, text.offsetByCodePoints(0, Math.max(0, Math.min(count, characters(text)))));
    }

    private static int characters(String text) {
        return text.codePointCount(0, text.length());
    }
}
