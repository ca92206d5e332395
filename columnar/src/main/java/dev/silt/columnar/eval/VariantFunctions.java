package dev.silt.columnar.eval;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.compute.VariantCast;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.variant.VariantJson;
import dev.silt.columnar.variant.VariantPath;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.VariantType;
import java.util.List;
import org.apache.parquet.variant.Variant;
import org.jspecify.annotations.Nullable;

/** Binds the functions that make variants and look inside them. */
final class VariantFunctions {
    private static final DataType VARIANT = VariantType.VARIANT;

    private VariantFunctions() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "parse_json" -> parse(call, false);
            case "try_parse_json" -> parse(call, true);
            case "variant_get" -> get(call, false);
            case "try_variant_get" -> get(call, true);
            case "is_variant_null" -> isVariantNull(variant(call.count(1)));
            case "to_variant_object" -> toObject(call.count(1));
            default -> null;
        };
    }

    private static Node variant(Arguments call) {
        if (call.get(0).kind != Kind.VARIANT && call.get(0) != Constant.UNTYPED_NULL) {
            throw call.refuse(0, "a VARIANT, such as parse_json(text) gives");
        }
        return Coercion.cast(call.get(0), VARIANT);
    }

    private static Node parse(Arguments call, boolean orNull) {
        return Apply.strict(
                VARIANT,
                call.typed(StringType.STRING),
                inputs -> VariantCast.build(inputs[0], row -> {
                    String json = ((BytesVector) inputs[0]).getString(row);
                    try {
                        return VariantJson.parse(json, VariantJson.Rules.SPARK);
                    } catch (BadInputException e) {
                        if (orNull) {
                            return null;
                        }
                        throw new BadInputException("parse_json(" + ValueText.quote(StringType.STRING, json)
                                + ") fails. " + e.getMessage() + " Use try_parse_json to have null for such text.");
                    }
                }));
    }

    private static Node get(Arguments call, boolean orNull) {
        Node variant = variant(call.count(2, 3));
        Node path = call.as(1, StringType.STRING);
        DataType type = call.size() == 3 ? Cast.require(VARIANT, call.type(2)) : VARIANT;
        VariantPath fixed = path instanceof Constant constant && constant.value() instanceof String text
                ? VariantPath.parse(text)
                : null;
        return Apply.strict(
                type,
                List.of(variant, path),
                inputs -> VariantCast.get(
                        (BytesVector) inputs[0],
                        row -> fixed != null ? fixed : path((BytesVector) inputs[1], row),
                        type,
                        orNull));
    }

    private static VariantPath path(BytesVector paths, int row) {
        try {
            return VariantPath.parse(paths.getString(row));
        } catch (InvalidCallException e) {
            throw EvaluationException.of(row, e);
        }
    }

    private static Node isVariantNull(Node variant) {
        return Apply.lenient(BooleanType.BOOLEAN, List.of(variant), inputs -> {
            BytesVector variants = (BytesVector) inputs[0];
            long[] results = new long[variants.size()];
            for (int row = 0; row < results.length; row++) {
                boolean isNull = !variants.isNull(row)
                        && VariantBytes.read(variants.data(), variants.start(row), variants.end(row), Variant::getType)
                                == Variant.Type.NULL;
                results[row] = isNull ? 1 : 0;
            }
            return LongVector.of(BooleanType.BOOLEAN, results);
        });
    }

    private static Node toObject(Arguments call) {
        if (!call.get(0).kind.isNested() || !VariantCast.holds(call.get(0).type)) {
            throw call.refuse(0, "a struct, an array, or a map whose keys are strings");
        }
        return Apply.strict(VARIANT, call.nodes(), inputs -> VariantCast.toVariants(inputs[0]));
    }
}
