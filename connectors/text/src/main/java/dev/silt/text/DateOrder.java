package dev.silt.text;

/** The order of day and month in a date such as 01/02/2024. See {@link TextInput#dateOrder}. */
public enum DateOrder {
    /** Day, month, year. */
    DMY,
    /** Month, day, year. */
    MDY
}
