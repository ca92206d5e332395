package dev.silt.table.schema;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches fields by name, in any order and case, and fills the missing ones with null. */
final class StructFitter implements Fitter {
    private final StructType target;
    private final int[] sources;
    private final Fitter[] fitters;

    /** The fields in {@code computed} may be missing although they are NOT NULL. */
    StructFitter(StructType source, StructType target, String prefix, Set<String> computed) {
        SchemaRules.requireDistinctNames(source, prefix);
        this.target = target;
        sources = new int[target.length()];
        fitters = new Fitter[target.length()];
        Arrays.fill(sources, -1);
        for (int i = 0; i < source.length(); i++) {
            int index = SchemaRules.indexOf(target, source.at(i).getName());
            if (index < 0 && InputSchemas.isUntyped(source.at(i))) {
                continue;
            } else if (index < 0) {
                throw new BadInputException(
                        "The input has a column \"" + prefix + source.at(i).getName() + "\", but the table has only "
                                + target.fieldNames() + (prefix.isEmpty() ? "" : " there")
                                + ". Leave it out, or add it to the table with mergeSchema().");
            }
            sources[index] = i;
            fitters[index] = Fitter.of(
                    source.at(i).getDataType(),
                    target.at(index),
                    prefix + target.at(index).getName());
        }
        for (int i = 0; i < sources.length; i++) {
            StructField field = target.at(i);
            if (sources[i] < 0 && !field.isNullable() && !computed.contains(field.getName())) {
                throw new BadInputException("The input lacks the column \"" + prefix + field.getName()
                        + "\", which is NOT NULL in the table. Add it to the input.");
            }
        }
    }

    boolean isSupplied(int field) {
        return sources[field] >= 0;
    }

    @Override
    public StructVector fit(Vector vector, long @Nullable [] live) {
        StructVector struct = (StructVector) vector;
        long[] liveFields = Bits.and(struct.validity(), live, struct.size());
        List<Vector> fields = new ArrayList<>(sources.length);
        for (int i = 0; i < sources.length; i++) {
            try {
                boolean hasValues = isSupplied(i)
                        && !(struct.field(sources[i]).isAllNull()
                                && target.at(i).isNullable());
                fields.add(
                        hasValues
                                ? fitters[i].fit(struct.field(sources[i]), liveFields)
                                : Vector.repeat(target.at(i).getDataType(), null, struct.size()));
            } catch (BadValueException e) {
                throw e.inField(target.at(i).getName());
            }
        }
        return new StructVector(target, struct.size(), fields, struct.validity());
    }
}
