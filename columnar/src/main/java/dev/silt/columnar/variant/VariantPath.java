package dev.silt.columnar.variant;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.parquet.variant.Variant;
import org.jspecify.annotations.Nullable;

/**
 * A path to a part of a variant, such as {@code $.items[0]['unit price']}.
 *
 * @param steps a String for each key of an object, and an Integer for each index of an array
 */
@Internal
public record VariantPath(List<Object> steps) {
    private static final Pattern STEP =
            Pattern.compile("(?:\\[(\\d{1,9})]|\\.([^.\\[]+)|\\['([^']*)']|\\[\"([^\"]*)\"])");

    /** Parses a path, or throws {@link InvalidCallException} if it is invalid. */
    public static VariantPath parse(String text) {
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        int at = 1;
        while (at < text.length() && step.region(at, text.length()).lookingAt()) {
            String key = step.group(2) != null ? step.group(2) : step.group(3) != null ? step.group(3) : step.group(4);
            steps.add(key != null ? key : Integer.valueOf(step.group(1)));
            at = step.end();
        }
        if (!text.startsWith("$") || at < text.length()) {
            throw new InvalidCallException("\"" + text + "\" is not a path into a variant."
                    + " Start with $, and add steps such as .name, ['any name'] and [0].");
        }
        return new VariantPath(steps);
    }

    /** The part at this path, or null if there is none. */
    public @Nullable Variant find(Variant whole) {
        Variant part = whole;
        for (int i = 0; part != null && i < steps.size(); i++) {
            if (steps.get(i) instanceof String key) {
                part = part.getType() == Variant.Type.OBJECT ? field(part, key) : null;
            } else {
                part = part.getType() == Variant.Type.ARRAY ? part.getElementAtIndex((Integer) steps.get(i)) : null;
            }
        }
        return part;
    }

    /** The field of an object, or null if it has none with this key. */
    public static @Nullable Variant field(Variant object, String key) {
        Variant found = object.getFieldByKey(key);
        // Java writers sort keys by UTF-16 and others by UTF-8. The binary search can miss a key for which the two
        // orders differ, so fall back to a linear search.
        if (found == null && key.chars().anyMatch(c -> c >= Character.MIN_SURROGATE)) {
            for (int i = 0; i < object.numObjectElements(); i++) {
                if (key.equals(object.getFieldAtIndex(i).key)) {
                    return object.getFieldAtIndex(i).value;
                }
            }
        }
        return found;
    }
}
