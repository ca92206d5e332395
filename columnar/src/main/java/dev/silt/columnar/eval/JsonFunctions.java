package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.VariantCast;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.VariantType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the functions that read and write JSON text. */
final class JsonFunctions {
    private static final DataType STRING = StringType.STRING;

    private JsonFunctions() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "from_json" -> fromJson(call.count(2, 3));
            case "to_json" -> toJson(call.count(1, 2));
            case "get_json_object" -> getJsonObject(call.count(2));
            default -> null;
        };
    }

    private static Node fromJson(Arguments call) {
        DataType type = call.type(1);
        if (!isDocument(type) || !VariantCast.holds(type)) {
            throw new InvalidCallException("from_json gives a struct, an array, a map whose keys are strings, or a"
                    + " variant, not " + TypeNames.withArticle(type) + ".");
        }
        FromJson reader = new FromJson(type, new JsonOptions(call, 2, "mode"));
        return Rowwise.of(call.name(), type, List.of(call.as(0, STRING)), values -> reader.read((String) values[0]));
    }

    private static Node toJson(Arguments call) {
        if (!isDocument(call.get(0).type)) {
            throw call.refuse(0, "a struct, an array, a map or a variant");
        }
        ToJson writer = new ToJson(call.get(0).type, new JsonOptions(call, 1, "ignoreNullFields"));
        return Rowwise.of(call.name(), STRING, List.of(call.get(0)), values -> writer.write(values[0]));
    }

    private static boolean isDocument(DataType type) {
        return Kind.of(type).isNested() || type instanceof VariantType;
    }

    private static Node getJsonObject(Arguments call) {
        List<Node> arguments = call.typed(STRING, STRING);
        JsonExtraction fixed = arguments.get(1) instanceof Constant path && path.value() instanceof String text
                ? new JsonExtraction(text)
                : null;
        return Rowwise.of(
                call.name(),
                STRING,
                arguments,
                values -> (fixed != null ? fixed : new JsonExtraction((String) values[1])).from((String) values[0]));
    }
}
