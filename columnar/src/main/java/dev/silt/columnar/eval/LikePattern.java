package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.task.CurrentOperation;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A LIKE pattern, matched on UTF-8 bytes in time no worse than the pattern's length times the text's. */
final class LikePattern implements ValueMatcher {
    private static final int ANY_RUN = 256;
    private static final int ANY_CHARACTER = 257;
    /** How many bytes of text are searched between checks for cancellation. */
    private static final int STEPS_PER_CHECK = 1 << 12;

    /** The pattern's UTF-8 bytes, as signed values, with {@link #ANY_RUN} for % and {@link #ANY_CHARACTER} for _. */
    private final int[] tokens;

    /** The bytes before the first wildcard. */
    private final byte[] prefix;

    /** Throws {@link IllegalArgumentException} for a misplaced escape character. */
    LikePattern(String pattern, int escape) {
        HeapLimit.require("the parsed pattern takes", (long) Integer.BYTES * pattern.length());
        IntStream.Builder parsed = IntStream.builder();
        int[] characters = pattern.codePoints().toArray();
        int at = 0;
        while (at < characters.length) {
            int character = characters[at++];
            boolean escaped = character == escape;
            if (escaped) {
                character = at < characters.length ? characters[at++] : -1;
                if (character != '%' && character != '_' && character != escape) {
                    throw new IllegalArgumentException(
                            "in a LIKE pattern, " + Character.toString(escape) + " must come before %, _ or itself");
                }
            }
            if (!escaped && (character == '%' || character == '_')) {
                parsed.add(character == '%' ? ANY_RUN : ANY_CHARACTER);
            } else {
                for (byte unit : Character.toString(character).getBytes(StandardCharsets.UTF_8)) {
                    parsed.add(unit);
                }
            }
        }
        tokens = parsed.build().toArray();
        prefix = new byte
                [(int) Arrays.stream(tokens).takeWhile(token -> token < ANY_RUN).count()];
        for (int i = 0; i < prefix.length; i++) {
            prefix[i] = (byte) tokens[i];
        }
    }

    /** Escapes a text with backslashes, giving a pattern that matches only that text. */
    static String quote(String text) {
        return text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
    }

    @Override
    public long[] matches(Vector values) {
        BytesVector text = (BytesVector) values;
        long[] bits = Bits.allocate(values.size());
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row) && matches(text.data(), text.start(row), text.end(row))) {
                Bits.set(bits, row);
            }
        }
        return bits;
    }

    boolean matches(byte[] text, int start, int end) {
        int token = 0;
        int at = start;
        // After a mismatch it is enough to backtrack to the latest %, and let it match one more character.
        int retryToken = -1;
        int retryAt = 0;
        while (at < end) {
            int next = token < tokens.length ? tokens[token] : Integer.MIN_VALUE;
            if (next == text[at]) {
                token++;
                at++;
            } else if (next == ANY_CHARACTER) {
                token++;
                at = Utf8.next(text, at, end);
            } else if (next == ANY_RUN) {
                retryToken = ++token;
                retryAt = at;
                if (token == tokens.length) {
                    return true;
                }
            } else if (retryToken >= 0) {
                retryAt = Utf8.next(text, retryAt, end);
                if (retryAt % STEPS_PER_CHECK == 0) {
                    CurrentOperation.checkCancelled();
                }
                token = retryToken;
                at = retryAt;
            } else {
                return false;
            }
        }
        while (token < tokens.length && tokens[token] == ANY_RUN) {
            token++;
        }
        return token == tokens.length;
    }

    @Override
    public boolean mayHaveAny(@Nullable Vector min, @Nullable Vector max) {
        return (min == null || compareStart(min) <= 0) && (max == null || compareStart(max) >= 0);
    }

    @Override
    public boolean hasAll(@Nullable Vector min, @Nullable Vector max) {
        boolean onlyPrefix = tokens.length == prefix.length + 1 && tokens[prefix.length] == ANY_RUN;
        return onlyPrefix && min != null && max != null && compareStart(min) == 0 && compareStart(max) == 0;
    }

    @Override
    public @Nullable Vector end(DataType type, boolean upper) {
        byte[] bound = prefix.clone();
        int last = bound.length - 1;
        if (last < 0 || (upper && (bound[last] < 0 || bound[last] == Byte.MAX_VALUE))) {
            return null;
        }
        bound[last] = (byte) (bound[last] + (upper ? 1 : 0));
        return new BytesVector(type, 1, new int[] {0, bound.length}, bound, null);
    }

    private int compareStart(Vector bound) {
        BytesVector text = (BytesVector) bound;
        int end = Math.min(text.end(0), text.start(0) + prefix.length);
        return Arrays.compareUnsigned(text.data(), text.start(0), end, prefix, 0, prefix.length);
    }
}
