package dev.silt.text;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link TextInput}. A null setting is detected from the text.
 *
 * @param tableKeys the {@link InferredColumn#key}s of the table's columns
 */
record TextOptions(
        @Nullable TextFormat format,
        Charset encoding,
        @Nullable Character delimiter,
        @Nullable DecimalMark decimalMark,
        @Nullable DateOrder dateOrder,
        @Nullable Integer skipLines,
        @Nullable List<String> header,
        boolean exactText,
        boolean fillShortRows,
        boolean keepTotalRow,
        Set<String> tableKeys) {}
