package dev.silt.text;

/** The kinds of value that type inference tells apart, as bit flags. */
final class ValueKinds {
    /** Blank text, or a word such as NA. It is null, except in a string column. */
    static final int NULL_WORD = 1;

    static final int BOOLEAN = 1 << 1;
    static final int WHOLE = 1 << 2;
    /** A whole number that a long holds but a double might not. */
    static final int LARGE_WHOLE = 1 << 3;

    static final int FRACTION = 1 << 4;
    /** NaN or an infinity. */
    static final int NOT_FINITE = 1 << 5;
    /**
     * Parsed as a number only for a numeric table column: 007, a telephone number, or too many digits for a long or
     * double.
     */
    static final int NUMERAL = 1 << 6;

    static final int DATE = 1 << 7;
    static final int TIMESTAMP = 1 << 8;
    /** Finer than a microsecond, and so parsed as a timestamp only if the table's column is one. */
    static final int FINE_TIMESTAMP = 1 << 9;
    /** A number that depends on the decimal mark, which is unknown. */
    static final int UNCLEAR_NUMBER = 1 << 10;
    /** A date or timestamp that depends on the order of day and month, which is unknown. */
    static final int UNCLEAR_DATE = 1 << 11;

    static final int TEXT = 1 << 12;
    static final int OBJECT = 1 << 13;
    static final int ARRAY = 1 << 14;

    static final int NUMBER = WHOLE | LARGE_WHOLE | FRACTION | NUMERAL;
    static final int UNCLEAR = UNCLEAR_NUMBER | UNCLEAR_DATE;

    private ValueKinds() {}

    /** The error message for a value with one of the {@link #UNCLEAR} flags. */
    static String ambiguityMessage(int flag, String text) {
        return Cells.quoted(text)
                + (flag == UNCLEAR_DATE
                        ? " could have the day or the month first. Say which with dateOrder(DMY) or dateOrder(MDY)"
                        : " depends on the decimal mark. Name it with decimalMark(POINT) or decimalMark(COMMA)");
    }
}
