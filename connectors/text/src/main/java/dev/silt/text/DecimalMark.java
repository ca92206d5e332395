package dev.silt.text;

/**
 * The character between a number's whole part and its fraction. The other of the two may then group thousands. See
 * {@link TextInput#decimalMark}.
 */
public enum DecimalMark {
    /** As in 1,234.5. */
    POINT,
    /** As in 1.234,5. */
    COMMA
}
