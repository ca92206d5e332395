package dev.silt.table.masks;

import dev.silt.table.schema.MaskedColumns;
import io.delta.kernel.types.StructField;
import java.util.Locale;
import java.util.Objects;

/** The kinds of mask. All but {@link #EXPRESSION} are idempotent, so they may be applied to a masked value again. */
enum MaskKind {
    HASH,
    REDACT,
    LAST4,
    EMAIL,
    NULL,
    MONTH,
    YEAR,
    EXPRESSION;

    /** The kind that a word names. Any other text is an expression. */
    static MaskKind of(String text) {
        for (MaskKind kind : values()) {
            if (kind.name().equalsIgnoreCase(text.strip())) {
                return kind;
            }
        }
        return EXPRESSION;
    }

    /** The kind of a field that has a mask. */
    static MaskKind of(StructField field) {
        return of(Objects.requireNonNull(MaskedColumns.mask(field)));
    }

    /** Whether it turns text or a whole number into text. */
    boolean isText() {
        return this == HASH || this == REDACT || this == LAST4 || this == EMAIL;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
