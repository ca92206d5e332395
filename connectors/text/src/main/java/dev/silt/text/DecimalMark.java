package dev.silt.text;

/** What separates a number's whole part from its fraction. The other mark may then group thousands. */
public enum DecimalMark {
    /** As in 1,234.5. */
    POINT,
    /** As in 1.234,5. */
    COMMA
}
