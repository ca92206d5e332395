package dev.silt.text;

/** How to read a date such as 01/02/2024. */
public enum DateOrder {
    /** Day, month, year. */
    DMY,
    /** Month, day, year. */
    MDY
}
