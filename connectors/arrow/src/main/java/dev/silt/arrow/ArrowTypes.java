package dev.silt.arrow;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.rows.ForeignTypes;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Maps Arrow's types to Delta's, and back. */
final class ArrowTypes {
    private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);

    private ArrowTypes() {}

    static StructType toDelta(List<Field> fields, DictionaryProvider dictionaries) {
        List<StructField> columns = new ArrayList<>();
        for (Field field : fields) {
            columns.add(
                    field.getType() instanceof ArrowType.Null
                            ? InputSchemas.untyped(field.getName())
                            : new StructField(field.getName(), toDelta(field, dictionaries), true));
        }
        return new StructType(columns);
    }

    static FieldVector dictionary(Field field, DictionaryProvider dictionaries) {
        Dictionary dictionary = dictionaries.lookup(field.getDictionary().getId());
        if (dictionary == null) {
            throw new InvalidCallException("The Arrow column \"" + field.getName()
                    + "\" needs a dictionary that is not there. Pass its DictionaryProvider to ArrowInput.of.");
        }
        return dictionary.getVector();
    }

    private static DataType toDelta(Field field, DictionaryProvider dictionaries) {
        return field.getDictionary() == null
                ? ofValues(field, dictionaries)
                : ofValues(dictionary(field, dictionaries).getField(), dictionaries);
    }

    private static DataType ofValues(Field field, DictionaryProvider dictionaries) {
        ArrowType type = field.getType() instanceof ArrowType.ExtensionType extension
                ? extension.storageType()
                : field.getType();
        List<Field> children = field.getChildren();
        return switch (type.getTypeID()) {
            case Bool -> BooleanType.BOOLEAN;
            case Int -> integerType((ArrowType.Int) type);
            case FloatingPoint ->
                ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
                        ? DoubleType.DOUBLE
                        : FloatType.FLOAT;
            case Decimal ->
                ForeignTypes.decimal(((ArrowType.Decimal) type).getPrecision(), ((ArrowType.Decimal) type).getScale());
            case Null, Utf8, LargeUtf8, Utf8View, Time -> StringType.STRING;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> BinaryType.BINARY;
            case Date -> DateType.DATE;
            case Timestamp -> {
                String zone = ((ArrowType.Timestamp) type).getTimezone();
                yield zone == null || zone.isEmpty() ? TimestampNTZType.TIMESTAMP_NTZ : TimestampType.TIMESTAMP;
            }
            case Duration -> LongType.LONG;
            case Struct -> {
                StructType struct = toDelta(children, dictionaries);
                if (!ArrowVariants.EXTENSION.equals(
                        field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME))) {
                    yield struct;
                }
                ArrowVariants.requireUnshredded(field.getName(), struct);
                yield VariantType.VARIANT;
            }
            case List, LargeList, FixedSizeList -> new ArrayType(toDelta(children.get(0), dictionaries), true);
            case Map -> {
                List<Field> entry = children.get(0).getChildren();
                yield new MapType(toDelta(entry.get(0), dictionaries), toDelta(entry.get(1), dictionaries), true);
            }
            default ->
                throw new UnsupportedFeatureException("The Arrow column \"" + field.getName() + "\" has the type "
                        + type + ", which Silt does not take. Cast it to a plain type first.");
        };
    }

    private static DataType integerType(ArrowType.Int type) {
        return switch (type.getIsSigned() ? type.getBitWidth() : 2 * type.getBitWidth()) {
            case Byte.SIZE -> ByteType.BYTE;
            case Short.SIZE -> ShortType.SHORT;
            case Integer.SIZE -> IntegerType.INTEGER;
            case Long.SIZE -> LongType.LONG;
            default -> UNSIGNED_LONG;
        };
    }

    static List<Field> toArrow(StructType struct) {
        return struct.fields().stream()
                .map(field -> toArrow(field.getName(), field.getDataType(), field.isNullable()))
                .toList();
    }

    private static Field toArrow(String name, DataType type, boolean nullable) {
        if (type instanceof VariantType) {
            return ArrowVariants.field(name, nullable);
        }
        List<Field> children = List.of();
        if (type instanceof StructType struct) {
            children = toArrow(struct);
        } else if (type instanceof ArrayType array) {
            children = List.of(toArrow("element", array.getElementType(), array.containsNull()));
        } else if (type instanceof MapType) {
            children = List.of(toArrow("entries", ListVector.elementType(type), false));
        }
        return new Field(name, new FieldType(nullable, toArrow(type), null), children);
    }

    private static ArrowType toArrow(DataType type) {

        return switch (Kind.of(type)) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case BYTE -> new ArrowType.Int(Byte.SIZE, true);
            case SHORT -> new ArrowType.Int(Short.SIZE, true);
            case INT -> new ArrowType.Int(Integer.SIZE, true);
            case LONG -> new ArrowType.Int(Long.SIZE, true);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case STRING -> ArrowType.Utf8.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case STRUCT, VARIANT -> ArrowType.Struct.INSTANCE;
            case ARRAY -> ArrowType.List.INSTANCE;
            case MAP -> new ArrowType.Map(false);
            case DECIMAL, WIDE_DECIMAL ->
                new ArrowType.Decimal(
                        ((DecimalType) type).getPrecision(), ((DecimalType) type).getScale(), 2 * Long.SIZE);
        };
    }
}
