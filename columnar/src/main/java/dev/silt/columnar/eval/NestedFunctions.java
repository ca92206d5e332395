package dev.silt.columnar.eval;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongBuilder;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds what builds structs, arrays and maps or reaches into them. */
final class NestedFunctions {
    private static final int ABSENT = -1;

    private NestedFunctions() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "." -> field(call.count(2).get(0), String.valueOf(call.constant(1, StringType.STRING)));
            case "[]" ->
                call.count(2).get(0).kind == Kind.STRUCT
                        ? field(call.get(0), String.valueOf(call.constant(1, StringType.STRING)))
                        : element(call, false, false);
            case "get" -> element(call, false, true);
            case "element_at" -> element(call, true, false);
            case "try_element_at" -> element(call, true, true);
            case "size", "cardinality", "array_size" -> size(call.count(1));
            case "array_contains" -> contains(call.count(2));
            case "map_keys" -> mapSide(call.count(1), 0);
            case "map_values" -> mapSide(call.count(1), 1);
            case "array" -> array(call.count(1, Integer.MAX_VALUE).nodes());
            case "map" -> map(call);
            case "named_struct" -> namedStruct(call);
            case "struct" -> struct(call);
            default -> null;
        };
    }

    /** What a dot reaches: a struct's field, that field of each struct in an array, or a map's value. */
    static Node field(Node parent, String name) {
        if (parent.type instanceof StructType struct) {
            int index = Names.field(struct, name);
            StructField field = struct.at(index);
            return parent instanceof ColumnNode column
                    ? new ColumnNode(column.path.child(field.getName()), field.getDataType())
                    : Apply.strict(
                            field.getDataType(), List.of(parent), inputs -> ((StructVector) inputs[0]).field(index));
        }
        if (parent.type instanceof ArrayType array && array.getElementType() instanceof StructType struct) {
            return elementField(parent, Names.field(struct, name));
        }
        if (parent.kind == Kind.MAP) {
            return lookUp(parent, Constant.literal(name));
        }
        throw new SiltException("There is no field \"" + name + "\" in " + TypeNames.withArticle(parent.type) + ".");
    }

    /** The vectors, which have one type, one after another. */
    static Vector concat(Vector[] vectors) {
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

    private static Node element(Arguments call, boolean fromOne, boolean orNull) {
        if (call.count(2).get(0).kind == Kind.MAP) {
            return lookUp(call.get(0), call.get(1));
        }
        if (!(call.get(0).type instanceof ArrayType array)) {
            throw call.refuse(0, "an array or a map");
        }
        return Apply.strict(array.getElementType(), List.of(call.get(0), call.as(1, LongType.LONG)), inputs -> {
            ListVector list = (ListVector) inputs[0];
            int[] positions = new int[list.size()];
            for (int row = 0; row < positions.length; row++) {
                long asked = ((LongVector) inputs[1]).getLong(row);
                int length = list.offsets()[row + 1] - list.offsets()[row];
                long index = !fromOne ? asked : asked < 0 ? length + asked : asked - 1;
                boolean found = index >= 0 && index < length;
                if (!found && !list.isNull(row) && (!orNull || (fromOne && asked == 0))) {
                    throw new EvaluationException(
                            row,
                            "There is no index " + asked + " in an array of " + length + " that counts from "
                                    + (fromOne ? 1 : 0));
                }
                positions[row] = found ? list.offsets()[row] + (int) index : ABSENT;
            }
            return pick(list.elements(), positions);
        });
    }

    private static Node lookUp(Node map, Node key) {
        MapType type = (MapType) map.type;
        Comparisons.requireOrdered(type.getKeyType());
        return Apply.strict(type.getValueType(), List.of(map, Coercion.implicit(key, type.getKeyType())), inputs -> {
            ListVector list = (ListVector) inputs[0];
            StructVector entries = (StructVector) list.elements();
            int[] positions = new int[list.size()];
            for (int row = 0; row < positions.length; row++) {
                positions[row] = find(entries.field(0), list.offsets()[row], list.offsets()[row + 1], inputs[1], row);
            }
            return pick(entries.field(1), positions);
        });
    }

    private static Node contains(Arguments call) {
        if (!(call.get(0).type instanceof ArrayType array)) {
            throw call.refuse(0, "an array");
        }
        Node wanted = Coercion.unify(List.of(Constant.nullOf(array.getElementType()), call.get(1)))
                .get(1);
        Comparisons.requireOrdered(wanted.type);
        Vector nothing = Vector.repeat(wanted.type, null, 1);
        return Apply.strict(
                BooleanType.BOOLEAN,
                List.of(Coercion.cast(call.get(0), new ArrayType(wanted.type, true)), wanted),
                inputs -> {
                    ListVector list = (ListVector) inputs[0];
                    LongBuilder results = new LongBuilder(BooleanType.BOOLEAN, list.size());
                    for (int row = 0; row < list.size(); row++) {
                        int from = list.offsets()[row];
                        int to = list.offsets()[row + 1];
                        boolean found = find(list.elements(), from, to, inputs[1], row) != ABSENT;
                        if (!found && find(list.elements(), from, to, nothing, 0) != ABSENT) {
                            results.appendNull();
                        } else {
                            results.append(found ? 1 : 0);
                        }
                    }
                    return results.build();
                });
    }

    private static int find(Vector elements, int from, int to, Vector wanted, int row) {
        for (int element = from; element < to; element++) {
            if (Comparisons.order(elements, element, wanted, row) == 0) {
                return element;
            }
        }
        return ABSENT;
    }

    private static Vector pick(Vector elements, int[] positions) {
        if (elements.size() == 0) {
            return Vector.repeat(elements.type(), null, positions.length);
        }
        long[] present = Bits.allSet(positions.length);
        for (int row = 0; row < positions.length; row++) {
            if (positions[row] == ABSENT) {
                positions[row] = 0;
                Bits.clear(present, row);
            }
        }
        return Gather.rows(elements, positions, 0, positions.length).masked(present);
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
        Comparisons.requireOrdered(type.getKeyType());
        return Apply.strict(type, List.of(keys, values), inputs -> {
            ListVector lists = (ListVector) inputs[0];
            int[] offsets = lists.offsets();
            Vector allKeys = lists.elements();
            for (int row = 0; row < lists.size(); row++) {
                for (int key = offsets[row]; key < offsets[row + 1] && !lists.isNull(row); key++) {
                    if (allKeys.isNull(key) || find(allKeys, offsets[row], key, allKeys, key) != ABSENT) {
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
            names.add(
                    value instanceof ColumnNode column
                            ? column.path.names().get(column.path.names().size() - 1)
                            : "col" + (names.size() + 1));
        }
        return struct(names, call.nodes());
    }

    private static Node struct(List<String> names, List<Node> values) {
        if (Set.copyOf(names).size() < names.size()) {
            throw new SiltException("A struct's fields need different names, not " + String.join(", ", names) + ".");
        }
        StructType type = new StructType(IntStream.range(0, names.size())
                .mapToObj(i -> new StructField(names.get(i), values.get(i).type, true))
                .toList());
        return Apply.lenient(type, values, inputs -> new StructVector(type, inputs[0].size(), List.of(inputs), null));
    }

    /** The first or second of each pair of arguments. */
    private static List<Node> alternate(Arguments call, int which) {
        if (call.size() == 0 || call.size() % 2 != 0) {
            throw new SiltException(call.name() + " takes one or more pairs of arguments.");
        }
        return IntStream.range(0, call.size() / 2)
                .mapToObj(pair -> call.get(2 * pair + which))
                .toList();
    }
}
