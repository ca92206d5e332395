package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.compute.VoidType;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds the functions and operators that build structs, arrays and maps or read their contents. */
final class NestedFunctions {

    private NestedFunctions() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "." -> field(call.count(2).get(0), String.valueOf(call.constant(1, StringType.STRING)));
            case "[]" ->
                call.count(2).get(0).kind == Kind.STRUCT
                        ? field(call.get(0), String.valueOf(call.constant(1, StringType.STRING)))
                        : ElementAccess.element(call, false, false);
            case "get" -> ElementAccess.element(call, false, true);
            case "element_at" -> ElementAccess.element(call, true, false);
            case "try_element_at" -> ElementAccess.element(call, true, true);
            case "size", "cardinality", "array_size" -> size(call.count(1));
            case "array_contains" -> ElementAccess.contains(call.count(2));
            case "map_keys" -> mapSide(call.count(1), 0);
            case "map_values" -> mapSide(call.count(1), 1);
            case "array" ->
                call.size() == 0 ? empty(new ArrayType(VoidType.VOID, true), List.of()) : array(call.nodes());
            case "map" ->
                call.size() == 0 ? empty(new MapType(VoidType.VOID, VoidType.VOID, true), Map.of()) : map(call);
            case "named_struct" -> namedStruct(call);
            case "struct" -> struct(call);
            default -> null;
        };
    }

    private static Node empty(DataType type, Object value) {
        return Constant.of(Vector.of(type, List.of(value)));
    }

    /** Binds {@code parent.name}: a struct's field, that field of each struct in an array, or a map's value. */
    static Node field(Node parent, String name) {
        if (parent.type instanceof StructType struct) {
            int index = Names.field(struct, name);
            StructField field = struct.at(index);
            return parent instanceof ColumnNode column
                    ? new ColumnNode(column.path.child(field.getName()), field)
                    : Apply.strict(
                            field.getDataType(), List.of(parent), inputs -> ((StructVector) inputs[0]).field(index));
        }
        if (parent.type instanceof ArrayType array && array.getElementType() instanceof StructType struct) {
            return elementField(parent, Names.field(struct, name));
        }
        if (parent.kind == Kind.MAP) {
            return ElementAccess.lookUp(parent, Constant.literal(name));
        }
        throw new InvalidCallException("There is no field \"" + name + "\" in " + TypeNames.withArticle(parent.type)
                + (parent.kind == Kind.VARIANT ? ". A path into a variant starts with a colon, as in v:a.b." : "."));
    }

    /** Concatenates vectors of the same type. */
    static Vector concat(Vector[] vectors) {
        if (vectors[0].size() == 1) {
            Apply.requireRow(
                    "the values together take",
                    Arrays.stream(vectors)
                            .mapToLong(vector -> vector.bytes(0, 1))
                            .sum());
        }
        return Concat.of(
                vectors[0].type(), Arrays.stream(vectors).map(Slice::of).toList());
    }

    private static Node elementField(Node list, int index) {
        DataType type = new ArrayType(
                ((StructType) ListVector.elementType(list.type)).at(index).getDataType(), true);
        return Apply.strict(type, List.of(list), inputs -> {
            ListVector source = (ListVector) inputs[0];
            return new ListVector(
                    type, source.size(), source.offsets(), ((StructVector) source.elements()).field(index), null);
        });
    }

    private static Node mapSide(Arguments call, int index) {
        if (call.get(0).kind != Kind.MAP) {
            throw call.refuse(0, "a map");
        }
        return elementField(call.get(0), index);
    }

    private static Node size(Arguments call) {
        if (call.get(0).kind != Kind.ARRAY && call.get(0).kind != Kind.MAP) {
            throw call.refuse(0, "an array or a map");
        }
        return Apply.strict(IntegerType.INTEGER, call.nodes(), inputs -> {
            int[] offsets = ((ListVector) inputs[0]).offsets();
            long[] sizes = new long[inputs[0].size()];
            Arrays.setAll(sizes, row -> offsets[row + 1] - offsets[row]);
            return LongVector.of(IntegerType.INTEGER, sizes);
        });
    }

    private static Node array(List<Node> elements) {
        List<Node> unified = Coercion.unify(elements);
        DataType type = new ArrayType(unified.get(0).type, true);
        return Apply.lenient(type, unified, inputs -> {
            int size = inputs[0].size();
            int[] offsets = new int[size + 1];
            Arrays.setAll(offsets, row -> row * inputs.length);
            int[] positions = new int[offsets[size]];
            Arrays.setAll(positions, element -> element % inputs.length * size + element / inputs.length);
            return new ListVector(
                    type, size, offsets, Gather.rows(concat(inputs), positions, 0, positions.length), null);
        });
    }

    private static Node map(Arguments call) {
        Node keys = array(alternate(call, 0));
        Node values = array(alternate(call, 1));
        MapType type = new MapType(ListVector.elementType(keys.type), ListVector.elementType(values.type), true);
        NestedOrder.requireOrdered(type.getKeyType());
        return Apply.strict(type, List.of(keys, values), inputs -> {
            ListVector lists = (ListVector) inputs[0];
            int[] offsets = lists.offsets();
            Vector allKeys = lists.elements();
            for (int row = 0; row < lists.size(); row++) {
                for (int key = offsets[row]; key < offsets[row + 1] && !lists.isNull(row); key++) {
                    if (allKeys.isNull(key) || ElementAccess.has(allKeys, offsets[row], key, allKeys, key)) {
                        throw new EvaluationException(
                                row,
                                "A map's key is null or repeated: "
                                        + ValueText.quote(allKeys.type(), allKeys.get(key)));
                    }
                }
            }
            Vector entries = new StructVector(
                    (StructType) ListVector.elementType(type),
                    allKeys.size(),
                    List.of(allKeys, ((ListVector) inputs[1]).elements()),
                    null);
            return new ListVector(type, lists.size(), offsets, entries, null);
        });
    }

    private static Node namedStruct(Arguments call) {
        List<Node> values = alternate(call, 1);
        return struct(
                IntStream.range(0, values.size())
                        .mapToObj(i -> String.valueOf(call.constant(2 * i, StringType.STRING)))
                        .toList(),
                values);
    }

    private static Node struct(Arguments call) {
        List<String> names = new ArrayList<>();
        for (Node value : call.count(1, Integer.MAX_VALUE).nodes()) {
            names.add(value instanceof ColumnNode column ? column.path.last() : "col" + (names.size() + 1));
        }
        return struct(names, call.nodes());
    }

    private static Node struct(List<String> names, List<Node> values) {
        if (Set.copyOf(names).size() < names.size()) {
            throw new InvalidCallException(
                    "A struct's fields need different names, not " + String.join(", ", names) + ".");
        }
        StructType type = new StructType(IntStream.range(0, names.size())
                .mapToObj(i -> new StructField(names.get(i), values.get(i).type, true))
                .toList());
        return Apply.lenient(type, values, inputs -> new StructVector(type, inputs[0].size(), List.of(inputs), null));
    }

    /** Returns the first ({@code which} is 0) or second (1) of each pair of arguments. */
    private static List<Node> alternate(Arguments call, int which) {
        if (call.size() == 0 || call.size() % 2 != 0) {
            throw new InvalidCallException(call.name() + " takes one or more pairs of arguments.");
        }
        return IntStream.range(0, call.size() / 2)
                .mapToObj(pair -> call.get(2 * pair + which))
                .toList();
    }
}
