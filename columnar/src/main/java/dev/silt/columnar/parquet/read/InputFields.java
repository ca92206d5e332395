package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.ForeignTypes;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.VariantType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Interprets the fields of an input file for which Parquet's schema alone gives no Delta type: Arrow durations, times
 * of day, UUIDs and pandas range indexes.
 */
@Internal
public final class InputFields {
    /** The type for durations in microseconds that keeps nanoseconds as a fraction. */
    private static final DecimalType EXACT_MICROS = new DecimalType(38, 3);

    private final ParquetFile file;
    private Map<Integer, ChronoUnit> durations = Map.of();
    private @Nullable PandasIndex index;

    /**
     * Parses the Arrow and pandas metadata in the file's footer.
     *
     * @throws SiltException if that metadata is damaged
     */
    public InputFields(ParquetFile file) {
        this.file = file;
        try {
            String arrowSchema = FooterValues.of(file, "ARROW:schema");
            if (arrowSchema != null && !arrowSchema.isEmpty()) {
                durations = ArrowDurations.units(file.root(), arrowSchema);
            }
            String pandas = FooterValues.of(file, "pandas");
            if (pandas != null && !pandas.isEmpty()) {
                index = PandasIndex.parse(pandas);
            }
        } catch (DamagedDataException e) {
            throw ReadErrors.located(e, file.location(), null);
        }
    }

    /**
     * Checks that the file can be added to a table without being rewritten.
     *
     * @throws UnsupportedFeatureException if a column must be rewritten for other engines to read it correctly
     */
    public void requireUsableInPlace() {
        PandasIndex unstored = index();
        if (unstored != null && unstored.covers(file.rowCount())) {
            throw mustBeRewritten(unstored.name(), "pandas stored this index only in the footer");
        }
        requireUnshredded(file.root());
        for (FileField leaf : file.root().leaves()) {
            ChronoUnit unit = durations.get(leaf.column());
            if (isUuid(leaf.element()) || file.storedType(leaf, leaf.name()).unit() == StoredType.Unit.NANOS) {
                throw mustBeRewritten(leaf.name(), "Spark cannot read UUIDs or timestamps in nanoseconds");
            } else if (StoredType.isUntyped(leaf.element())) {
                throw mustBeRewritten(leaf.name(), "it has only nulls, and no type");
            } else if (unit != null && unit != ChronoUnit.MICROS) {
                throw mustBeRewritten(leaf.name(), "its durations are not in microseconds");
            }
        }
    }

    ParquetFile file() {
        return file;
    }

    /** The file's pandas index, if it has a name that no stored column has. */
    @Nullable
    PandasIndex index() {
        for (FileField column : file.root().children()) {
            if (index == null || column.name().equalsIgnoreCase(index.name())) {
                return null;
            }
        }
        return index;
    }

    /**
     * How to read a primitive field.
     *
     * @param stored the type to request from the reader
     * @param type the type that the values have in the input
     * @param convert converts from {@code stored} to {@code type}, and may throw {@link BadValueException}; null if
     *     no conversion is needed
     */
    record Reading(DataType stored, DataType type, @Nullable UnaryOperator<Vector> convert) {}

    /** Chooses how to read a typed primitive field. {@code wanted} picks the form of durations and UUIDs. */
    Reading reading(FileField leaf, @Nullable DataType wanted, String path) {
        ChronoUnit timeOfDay = StoredType.timeOfDayUnit(leaf.element());
        if (timeOfDay != null) {
            return new Reading(LongType.LONG, StringType.STRING, times -> timesOfDay((LongVector) times, timeOfDay));
        }
        DataType stored = file.storedType(leaf, path).type();
        ChronoUnit duration = stored instanceof LongType ? durations.get(leaf.column()) : null;
        if (duration != null && (wanted instanceof DecimalType || wanted instanceof DoubleType)) {
            return new Reading(stored, EXACT_MICROS, counts -> exactMicros((LongVector) counts, duration));
        } else if (duration != null && duration != ChronoUnit.MICROS) {
            return new Reading(stored, stored, counts -> wholeMicros((LongVector) counts, duration));
        } else if (wanted instanceof StringType && isUuid(leaf.element())) {
            return new Reading(stored, wanted, InputFields::uuids);
        }
        return new Reading(stored, stored, null);
    }

    private static Vector timesOfDay(LongVector times, ChronoUnit unit) {
        return map(times, StringType.STRING, row -> {
            try {
                return ForeignTypes.timeOfDay(Duration.of(times.getLong(row), unit));
            } catch (BadValueException e) {
                throw e.inRow(row);
            }
        });
    }

    private static Vector wholeMicros(LongVector counts, ChronoUnit unit) {
        long factor = Math.max(1, unit.getDuration().toNanos() / 1000);
        long divisor = unit == ChronoUnit.NANOS ? 1000 : 1;
        long[] micros = new long[counts.size()];
        for (int row = 0; row < micros.length; row++) {
            long count = counts.isNull(row) ? 0 : counts.getLong(row);
            if (count % divisor != 0 || count > Long.MAX_VALUE / factor || count < Long.MIN_VALUE / factor) {
                throw new BadValueException(
                        row,
                        "durations are stored as microseconds, and "
                                + micros(count, unit).toPlainString() + " does not fit a BIGINT. Declare the column as "
                                + TypeNames.sql(EXACT_MICROS));
            }
            micros[row] = count / divisor * factor;
        }
        return new LongVector(LongType.LONG, micros.length, micros, counts.validity());
    }

    private static Vector exactMicros(LongVector counts, ChronoUnit unit) {
        return map(counts, EXACT_MICROS, row -> micros(counts.getLong(row), unit));
    }

    private static BigDecimal micros(long count, ChronoUnit unit) {
        return BigDecimal.valueOf(count, EXACT_MICROS.getScale())
                .multiply(BigDecimal.valueOf(unit.getDuration().toNanos()));
    }

    private static Vector uuids(Vector stored) {
        return map(stored, StringType.STRING, row -> {
            ByteBuffer bytes = ByteBuffer.wrap((byte[]) Objects.requireNonNull(stored.get(row)));
            return new UUID(bytes.getLong(), bytes.getLong()).toString();
        });
    }

    private static Vector map(Vector stored, DataType type, IntFunction<Object> value) {
        VectorBuilder builder = VectorBuilder.of(type, stored.size());
        for (int row = 0; row < stored.size(); row++) {
            builder.appendObject(stored.isNull(row) ? null : value.apply(row));
        }
        return builder.build();
    }

    /**
     * Returns whether the file annotates a field as a variant, or one is wanted and the group has a variant's layout.
     */
    static boolean isVariant(FileField field, @Nullable DataType wanted) {
        return field.isVariant() || (wanted instanceof VariantType && VariantColumn.fits(field));
    }

    private void requireUnshredded(FileField field) {
        for (FileField child : field.children()) {
            if (field.isVariant() && child.name().equals(ShreddedValue.TYPED_VALUE)) {
                throw mustBeRewritten(field.name(), "it is a shredded variant");
            }
            requireUnshredded(child);
        }
    }

    static boolean isUuid(SchemaElement element) {
        return element.isSetLogicalType()
                && element.getLogicalType().isSetUUID()
                && element.getType_length() == 2 * Long.BYTES;
    }

    private UnsupportedFeatureException mustBeRewritten(String column, String reason) {
        return new UnsupportedFeatureException(file.location() + ", column \"" + column + "\": " + reason
                + ". Write the files into a new table with ParquetInput.of(...).");
    }
}
