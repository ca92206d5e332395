package dev.silt.text;

import dev.silt.columnar.compute.DateTimeText;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Classifies one value as a {@link ValueKinds} flag, and parses it. Plain numbers and ISO times allocate nothing. */
final class ValueReader {
    private static final int DATE_LENGTH = "2024-01-31".length();
    private static final int SECONDS_LENGTH = "2024-01-31T09:30:00".length();
    private static final int MICROS_LENGTH = "2024-01-31T09:30:00.000000".length();
    private static final int LONGEST_SPELLING = 80;
    private static final int SHORTEST_DATE = "1/2/24".length();
    // Words of up to eight letters, packed so that they can be compared as numbers.
    private static final long[] NULL_WORDS = Stream.of(
                    "na", "n/a", "#n/a", "n.a.", "null", "(null)", "none", "nil", "nat", "<na>", "\\n", "-", "--",
                    "\u2013", "\u2014")
            .mapToLong(ValueReader::word)
            .toArray();
    private static final long TRUE = word("true");
    private static final long FALSE = word("false");
    private static final long NAN = word("nan");
    private static final long INF = word("inf");
    private static final long INFINITY = word("infinity");

    private final Spelling spelling;
    private final char mark;
    private final boolean pointIsUnclear;
    private final NumberReader number = new NumberReader();
    private long value;
    private byte[] time = new byte[0];
    private int timeStart;
    private int timeEnd;

    ValueReader(Spelling spelling) {
        this.spelling = spelling;
        this.mark = spelling.markCharacter();
        this.pointIsUnclear = spelling.pointIsUnclear();
    }

    /** The {@link ValueKinds} flag of one value. */
    static int of(String text, Spelling spelling) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return new ValueReader(spelling).read(bytes, 0, bytes.length);
    }

    /** Gives a {@link ValueKinds} flag. Spaces around the value do not count. */
    int read(byte[] data, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && (data[start] == ' ' || data[start] == '\t')) {
            start++;
        }
        while (start < end && (data[end - 1] == ' ' || data[end - 1] == '\t')) {
            end--;
        }
        if (start == end) {
            return ValueKinds.NULL_WORD;
        }
        int flag;
        if (end - start >= DATE_LENGTH && data[start + 4] == '-' && data[start + 7] == '-') {
            flag = readIso(data, start, end);
        } else {
            flag = number.read(data, start, end, mark);
            value = number.value();
        }
        return flag == ValueKinds.TEXT || (pointIsUnclear && flag == ValueKinds.FRACTION)
                ? readOther(data, start, end, flag)
                : flag;
    }

    /**
     * As {@link #read}, for a JSON string. Quoted numbers and booleans stay text, since the producer chose to quote
     * them.
     */
    int readString(byte[] data, int from, int to) {
        int flag = read(data, from, to);
        return (flag & (ValueKinds.NUMBER | ValueKinds.BOOLEAN | ValueKinds.UNCLEAR)) == 0 ? flag : ValueKinds.TEXT;
    }

    /** The last value, as a vector of its own type would hold it. */
    long value() {
        return value;
    }

    /** The last value, if it was a number. */
    NumberReader number() {
        return number;
    }

    /** Whether the last value, a timestamp, had a zone other than Z. */
    boolean hasOffset() {
        return time[timeEnd - 1] != 'Z'
                && DateTimeText.parseLocalTimestamp(time, timeStart, timeEnd) == DateTimeText.INVALID;
    }

    private int readIso(byte[] data, int start, int end) {
        // A sign and more digits make a date of a far year longer, but never as long as a timestamp.
        if (end - start < "2024-01-31 9:30".length()) {
            value = DateTimeText.parseDate(data, start, end);
            return value == DateTimeText.INVALID ? ValueKinds.TEXT : ValueKinds.DATE;
        }
        value = DateTimeText.parseTimestamp(data, start, end);
        if (value == DateTimeText.INVALID) {
            return ValueKinds.TEXT;
        }
        time = data;
        timeStart = start;
        timeEnd = end;
        if (end - start > MICROS_LENGTH && data[start + SECONDS_LENGTH] == '.') {
            for (int at = start + SECONDS_LENGTH + 1; at < end && data[at] >= '0' && data[at] <= '9'; at++) {
                if (at >= start + MICROS_LENGTH && data[at] != '0') {
                    return ValueKinds.FINE_TIMESTAMP;
                }
            }
        }
        return ValueKinds.TIMESTAMP;
    }

    private int readOther(byte[] data, int start, int end, int otherwise) {
        int flag = readWord(data, start, end);
        if (flag != ValueKinds.TEXT || end - start > LONGEST_SPELLING || !mayBeSpelled(data, start, end)) {
            return flag == ValueKinds.TEXT ? otherwise : flag;
        }
        if (data[start] == '+' || data[start] == '-') {
            flag = readIso(data, start, end);
        }
        String text = new String(data, start, end - start, StandardCharsets.UTF_8);
        if (flag == ValueKinds.TEXT) {
            flag = readSpelledNumber(text);
        }
        if (flag == ValueKinds.TEXT && otherwise == ValueKinds.FRACTION) {
            value = number.value();
            return otherwise;
        }
        return flag == ValueKinds.TEXT && text.length() >= SHORTEST_DATE ? readSpelledTime(text) : flag;
    }

    private int readWord(byte[] data, int start, int end) {
        long word = word(data, start, end);
        for (long nullWord : NULL_WORDS) {
            if (word == nullWord) {
                return ValueKinds.NULL_WORD;
            }
        }
        if (word == TRUE || word == FALSE) {
            value = word == TRUE ? 1 : 0;
            return ValueKinds.BOOLEAN;
        }
        long unsigned = data[start] == '-' || data[start] == '+' ? word(data, start + 1, end) : word;
        if (word == NAN || unsigned == INF || unsigned == INFINITY) {
            double infinity = data[start] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            value = Double.doubleToRawLongBits(word == NAN ? Double.NaN : infinity);
            return ValueKinds.NOT_FINITE;
        }
        return ValueKinds.TEXT;
    }

    private int readSpelledNumber(String written) {
        String text = SpelledNumbers.withPlainSignAndDigits(written);
        String point = spelling.mark() == DecimalMark.COMMA ? null : SpelledNumbers.plain(text, DecimalMark.POINT);
        String comma = spelling.mark() == DecimalMark.POINT ? null : SpelledNumbers.plain(text, DecimalMark.COMMA);
        if (spelling.mark() == null && comma != null && !comma.equals(point)) {
            if (point == null && text.indexOf(',') < 0) {
                return ValueKinds.TEXT;
            }
            if (point != null || !spelling.commaLikely()) {
                return ValueKinds.UNCLEAR_NUMBER;
            }
        }
        String plain = point == null ? comma : point;
        if (plain == null) {
            return ValueKinds.TEXT;
        }
        int flag = number.read(plain.getBytes(StandardCharsets.UTF_8), 0, plain.length(), '.');
        value = number.value();
        // 555 123 456 may be a telephone number, (3) a footnote and 10- a range.
        boolean code = text.indexOf(' ') >= 0 || written.endsWith(")") || written.endsWith("-");
        return flag != ValueKinds.FRACTION && flag != ValueKinds.TEXT && code ? ValueKinds.NUMERAL : flag;
    }

    private int readSpelledTime(String text) {
        if (spelling.order() != null) {
            return readIso(SpelledTimes.iso(text, spelling.order()));
        }
        String dayFirst = SpelledTimes.iso(text, DateOrder.DMY);
        String monthFirst = SpelledTimes.iso(text, DateOrder.MDY);
        if (readIso(dayFirst) == ValueKinds.TEXT) {
            return readIso(monthFirst);
        }
        boolean either = !Objects.equals(dayFirst, monthFirst) && readIso(monthFirst) != ValueKinds.TEXT;
        return either || SpelledTimes.hasShortYear(text) ? ValueKinds.UNCLEAR_DATE : readIso(dayFirst);
    }

    private int readIso(@Nullable String iso) {
        return iso == null ? ValueKinds.TEXT : readIso(iso.getBytes(StandardCharsets.UTF_8), 0, iso.length());
    }

    /** A quick filter: every such number or date has a digit, and one that starts with a letter also has a space. */
    private static boolean mayBeSpelled(byte[] data, int start, int end) {
        boolean digit = false;
        boolean space = data[start] < 'A';
        for (int i = start; i < end && !(digit && space); i++) {
            // A full-width digit starts with the byte 0xef.
            digit |= (data[i] >= '0' && data[i] <= '9') || data[i] == (byte) 0xef;
            space |= data[i] == ' ';
        }
        return digit && space;
    }

    private static long word(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return word(bytes, 0, bytes.length);
    }

    /** The bytes in lower case as one number, or 0 if they cannot be a word. */
    private static long word(byte[] data, int start, int end) {
        if (end - start > Long.BYTES || start == end || data[start] == 0) {
            return 0;
        }
        long word = 0;
        for (int i = start; i < end; i++) {
            word = word << Byte.SIZE | (data[i] >= 'A' && data[i] <= 'Z' ? data[i] + ('a' - 'A') : data[i] & 0xff);
        }
        return word;
    }
}
