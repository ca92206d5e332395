package dev.silt.arrow;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Encoder;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Copies ranges of the vectors of one Arrow batch. Throws {@link BadValueException} for a value that Delta cannot hold. */
final class FromArrow {
    private final DictionaryProvider dictionaries;
    private final Map<Long, Vector> copiedDictionaries = new HashMap<>();

    FromArrow(DictionaryProvider dictionaries) {
        this.dictionaries = dictionaries;
    }

    StructVector struct(List<FieldVector> vectors, StructType type, int from, int size, long @Nullable [] validity) {
        List<Vector> fields = new ArrayList<>();
        for (int i = 0; i < type.length(); i++) {
            try {
                fields.add(column(vectors.get(i), type.at(i).getDataType(), from, size));
            } catch (BadValueException e) {
                throw e.inField(type.at(i).getName());
            }
        }
        return new StructVector(type, size, fields, validity);
    }

    private Vector column(FieldVector vector, DataType type, int from, int size) {
        return size == 0 || vector.getField().getDictionary() == null
                ? values(vector, type, from, size)
                : decoded(vector, type, from, size);
    }

    private Vector values(FieldVector vector, DataType type, int from, int size) {
        if (size == 0 || vector instanceof NullVector) {
            return Vector.of(type, Collections.nCopies(size, null));
        } else if (vector instanceof ExtensionTypeVector<?> extension) {
            return values(extension.getUnderlyingVector(), type, from, size);
        }
        long[] validity = ArrowScalars.bits(vector.getValidityBuffer(), from, size);
        if (type instanceof StructType struct) {
            return struct(vector.getChildrenFromFields(), struct, from, size, validity);
        } else if (type instanceof VariantType) {
            StructType stored = ArrowTypes.toDelta(vector.getField().getChildren(), dictionaries);
            return ArrowVariants.toVariants(struct(vector.getChildrenFromFields(), stored, from, size, validity));
        }
        return Kind.of(type).isNested()
                ? list(vector, type, from, size, validity)
                : new ArrowScalars(vector, type, from, size, validity).copy();
    }

    private Vector list(FieldVector vector, DataType type, int from, int size, long[] validity) {
        int[] offsets = new int[size + 1];
        if (vector instanceof FixedSizeListVector fixed) {
            Arrays.setAll(offsets, i -> (from + i) * fixed.getListSize());
        } else if (vector instanceof LargeListVector) {
            Arrays.setAll(
                    offsets, i -> Math.toIntExact(vector.getOffsetBuffer().getLong((long) (from + i) * Long.BYTES)));
        } else {
            ArrowScalars.view(vector.getOffsetBuffer(), from, size + 1, Integer.BYTES)
                    .asIntBuffer()
                    .get(offsets);
        }
        int start = ArrowScalars.rebase(offsets);
        FieldVector elements = vector.getChildrenFromFields().get(0);
        DataType elementType = ListVector.elementType(type);
        try {
            Vector copied = type instanceof MapType
                    ? struct(elements.getChildrenFromFields(), (StructType) elementType, start, offsets[size], null)
                    : column(elements, elementType, start, offsets[size]);
            return new ListVector(type, size, offsets, copied, validity);
        } catch (BadValueException e) {
            throw e.inList(offsets);
        }
    }

    private Vector decoded(FieldVector indexes, DataType type, int from, int size) {
        Vector dictionary = dictionary(indexes.getField(), type);
        long[] validity = ArrowScalars.bits(indexes.getValidityBuffer(), from, size);
        int[] ids = new int[size];
        for (int i = 0; i < size; i++) {
            if (Bits.get(validity, i)) {
                long id = ((BaseIntVector) indexes).getValueAsLong(from + i);
                if (id < 0 || id >= dictionary.size()) {
                    throw new BadValueException(i, "its dictionary has no entry " + id);
                }
                ids[i] = (int) id;
            }
        }
        if (dictionary instanceof BytesVector text
                && text.size() > 0
                && text.validity() == null
                && text.ids() == null) {
            return text.select(size, ids, validity);
        }
        @Nullable Object[] values = new Object[size];
        Arrays.setAll(values, i -> Bits.get(validity, i) ? dictionary.get(ids[i]) : null);
        return Encoder.encode(type, values, size);
    }

    private Vector dictionary(Field field, DataType type) {
        Vector copied = copiedDictionaries.get(field.getDictionary().getId());
        if (copied == null) {
            FieldVector entries = ArrowTypes.dictionary(field, dictionaries);
            try {
                copied = values(entries, type, 0, entries.getValueCount());
            } catch (BadValueException e) {
                throw new BadInputException(
                        "The dictionary of the Arrow column \"" + field.getName() + "\": " + e.getMessage() + ".", e);
            }
            copiedDictionaries.put(field.getDictionary().getId(), copied);
        }
        return copied;
    }
}
