package dev.silt.columnar.eval;

import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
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
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import java.util.ArrayList;
import java.util.List;

/** Binds the look-up of an element in an array, or of a key in a map. */
final class ElementAccess {
    private static final int ABSENT = -1;

    /** Finds {@code keys[row]} among the elements from {@code from} until {@code to}. */
    @FunctionalInterface
    private interface Search {
        int position(ListVector list, int from, int to, Vector keys, int row);
    }

    private ElementAccess() {}

    static Node element(Arguments call, boolean fromOne, boolean orNull) {
        if (call.count(2).get(0).kind == Kind.MAP) {
            return lookUp(call.get(0), call.get(1));
        }
        if (!(call.get(0).type instanceof ArrayType array)) {
            throw call.refuse(0, "an array or a map");
        }
        return access(array.getElementType(), call.get(0), call.as(1, LongType.LONG), (list, from, to, keys, row) -> {
            long asked = ((LongVector) keys).getLong(row);
            int length = to - from;
            long index = !fromOne ? asked : asked < 0 ? length + asked : asked - 1;
            boolean found = index >= 0 && index < length;
            if (!found && (!orNull || (fromOne && asked == 0))) {
                throw new EvaluationException(
                        row,
                        "There is no index " + asked + " in an array of " + length + " that counts from "
                                + (fromOne ? 1 : 0));
            }
            return found ? from + (int) index : ABSENT;
        });
    }

    static Node lookUp(Node map, Node key) {
        MapType type = (MapType) map.type;
        NestedOrder.requireOrdered(type.getKeyType());
        return access(
                type.getValueType(),
                map,
                Coercion.implicit(key, type.getKeyType()),
                (list, from, to, keys, row) -> find(((StructVector) list.elements()).field(0), from, to, keys, row));
    }

    static Node contains(Arguments call) {
        if (!(call.get(0).type instanceof ArrayType array)) {
            throw call.refuse(0, "an array");
        }
        if (call.get(0) instanceof Constant constant && constant.value() instanceof List<?> elements) {
            List<Node> operands = new ArrayList<>(List.of(call.get(1)));
            elements.forEach(element -> operands.add(Constant.of(Vector.repeat(array.getElementType(), element, 1))));
            return Comparisons.in(operands);
        }
        Node wanted = Coercion.unify(List.of(Constant.nullOf(array.getElementType()), call.get(1)))
                .get(1);
        NestedOrder.requireOrdered(wanted.type);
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
                        boolean found = has(list.elements(), from, to, inputs[1], row);
                        if (!found && has(list.elements(), from, to, nothing, 0)) {
                            results.appendNull();
                        } else {
                            results.append(found ? 1 : 0);
                        }
                    }
                    return results.build();
                });
    }

    static boolean has(Vector elements, int from, int to, Vector wanted, int row) {
        return find(elements, from, to, wanted, row) != ABSENT;
    }

    private static Node access(DataType type, Node container, Node key, Search search) {
        // A constant container is searched where it is, not copied for each row.
        Vector shared = container instanceof Constant constant && !Constant.isNull(constant) ? constant.vector : null;
        return Apply.strict(type, shared != null ? List.of(key) : List.of(container, key), inputs -> {
            ListVector list = (ListVector) (shared != null ? shared : inputs[0]);
            Vector keys = inputs[inputs.length - 1];
            int[] positions = new int[keys.size()];
            for (int row = 0; row < positions.length; row++) {
                int listRow = shared != null ? 0 : row;
                positions[row] = keys.isNull(row)
                        ? ABSENT
                        : search.position(list, list.offsets()[listRow], list.offsets()[listRow + 1], keys, row);
            }
            return pick(
                    list.kind() == Kind.MAP ? ((StructVector) list.elements()).field(1) : list.elements(), positions);
        });
    }

    private static int find(Vector elements, int from, int to, Vector wanted, int row) {
        for (int element = from; element < to; element++) {
            if (NestedOrder.compare(elements, element, wanted, row) == 0) {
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
        Parts.requireRoom(Parts.gatheredBytes(elements, positions, positions.length), positions.length);
        return Gather.rows(elements, positions, 0, positions.length).masked(present);
    }
}
