package dev.silt.columnar.rows;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.variant.JavaVariants;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.VariantType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Encodes Java values as a vector of variants. Records, beans and other libraries' rows become variant objects. */
final class VariantEncoder {
    private VariantEncoder() {}

    static Vector encode(@Nullable Object[] values, int size) {
        BytesBuilder variants = new BytesBuilder(VariantType.VARIANT, size);
        for (int i = 0; i < size; i++) {
            try {
                Object value = RowFormats.plain(values[i], VariantType.VARIANT);
                variants.appendObject(
                        value == null ? null : VariantBytes.wrap(JavaVariants.encode(value, VariantEncoder::simpler)));
            } catch (BadValueException e) {
                throw e.inRow(i);
            } catch (BadInputException e) {
                throw new BadValueException(i, ValueText.asClause(e));
            }
        }
        return variants.build();
    }

    private static @Nullable Object simpler(Object value) {
        Object plain = RowFormats.plain(value, VariantType.VARIANT);
        if (plain != value) {
            return Optional.ofNullable(plain);
        }
        Entries entries = Entries.of(value);
        if (entries == null) {
            return null;
        }
        Map<@Nullable Object, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            object.put(entries.key(i), entries.value(i));
        }
        return object;
    }
}
