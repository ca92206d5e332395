package dev.silt.columnar.parquet.read;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.parquet.schema.Widening;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Encoder;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts one file's field to its type in the input's merged schema, without loss.
 *
 * @param stored the type to request from the reader
 * @param convert converts from {@code stored} to the input's type, and throws {@link BadValueException} for a value
 *     that does not fit; null if the reader returns that type directly, as it does for most files
 */
record InputConversion(DataType stored, @Nullable UnaryOperator<Vector> convert) {

    static InputConversion of(InputFields fields, @Nullable FileField field, DataType type, String path) {
        if (field == null || StoredType.isUntyped(field.element())) {
            return new InputConversion(type, null);
        }
        if (InputFields.isVariant(field, type)) {
            return primitive(new InputFields.Reading(VariantType.VARIANT, VariantType.VARIANT, null), type);
        }
        return switch (field.shape()) {
            case PRIMITIVE -> primitive(fields.reading(field, type, path), type);
            case STRUCT -> struct(fields, field, (StructType) type, path);
            case LIST, MAP -> list(fields, field, type, path);
        };
    }

    Vector apply(Vector vector) {
        return convert == null ? vector : convert.apply(vector);
    }

    /** Converts a vector to another type without loss. Only nulls, and numbers that the type holds exactly, convert. */
    static Vector exactly(Vector vector, DataType type) {
        if (Types.equal(vector.type(), type)) {
            return vector;
        }
        boolean numbers = Cast.isNumeric(vector.kind()) && Cast.isNumeric(Kind.of(type));
        @Nullable Object[] values = new Object[vector.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = vector.get(row);
            if (values[row] != null && !numbers) {
                throw new BadValueException(
                        row,
                        ValueText.quote(vector.type(), values[row]) + " is " + TypeNames.withArticle(vector.type())
                                + ", but the column is " + TypeNames.withArticle(type));
            }
        }
        return Encoder.encode(type, values, values.length);
    }

    private static InputConversion primitive(InputFields.Reading reading, DataType type) {
        InputConversion meaning = new InputConversion(reading.stored(), reading.convert());
        if (meaning.convert == null && Widening.allows(reading.stored(), type)) {
            return new InputConversion(type, null);
        }
        return new InputConversion(reading.stored(), vector -> exactly(meaning.apply(vector), type));
    }

    private static InputConversion struct(InputFields fields, FileField struct, StructType type, String path) {
        FieldFinder finder = new FieldFinder(struct.children());
        List<InputConversion> parts = new ArrayList<>();
        for (StructField field : type.fields()) {
            String name = path.isEmpty() ? field.getName() : path + "." + field.getName();
            parts.add(of(fields, finder.find(field), field.getDataType(), name));
        }
        return struct(type, parts);
    }

    private static InputConversion struct(StructType type, List<InputConversion> parts) {
        List<StructField> stored = new ArrayList<>();
        boolean converts = false;
        for (int i = 0; i < parts.size(); i++) {
            stored.add(new StructField(type.at(i).getName(), parts.get(i).stored, true));
            converts |= parts.get(i).convert != null;
        }
        if (!converts) {
            return new InputConversion(type, null);
        }
        return new InputConversion(new StructType(stored), vector -> {
            List<Vector> converted = new ArrayList<>();
            for (int i = 0; i < parts.size(); i++) {
                try {
                    converted.add(parts.get(i).apply(((StructVector) vector).field(i)));
                } catch (BadValueException e) {
                    throw e.inField(type.at(i).getName());
                }
            }
            return new StructVector(type, vector.size(), converted, vector.validity());
        });
    }

    private static InputConversion list(InputFields fields, FileField field, DataType type, String path) {
        FileField element = field.children().get(0);
        InputConversion elements;
        DataType stored;
        if (type instanceof MapType map) {
            InputConversion key = of(fields, element.children().get(0), map.getKeyType(), path);
            InputConversion value = of(fields, element.children().get(1), map.getValueType(), path);
            elements = struct((StructType) ListVector.elementType(type), List.of(key, value));
            stored = new MapType(key.stored, value.stored, true);
        } else {
            elements = of(fields, element, ListVector.elementType(type), path);
            stored = new ArrayType(elements.stored, true);
        }
        if (elements.convert == null) {
            return new InputConversion(type, null);
        }
        return new InputConversion(stored, vector -> {
            ListVector list = (ListVector) vector;
            try {
                return new ListVector(
                        type, list.size(), list.offsets(), elements.apply(list.elements()), list.validity());
            } catch (BadValueException e) {
                throw e.inList(list.offsets());
            }
        });
    }
}
