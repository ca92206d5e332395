package dev.silt.interop;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** A random nested column, a source type that differs from it, and values of both in which no two numbers are equal. */
final class NestedColumn {
    static final int ROWS = 6;

    private static final List<String> SCALARS = List.of("INT", "BIGINT", "STRING", "DOUBLE", "DECIMAL(10,2)");
    private static final List<String> KEYS = List.of("INT", "STRING");

    /** How a struct or a scalar of the source differs from the table's. */
    enum Change {
        MISSING,
        EXTRA,
        REORDERED,
        RENAMED,
        UPPER_CASE,
        RETYPED
    }

    private sealed interface Type {}

    private record Scalar(String sql) implements Type {}

    private record ArrayOf(Type element) implements Type {}

    private record MapOf(String key, Type value) implements Type {}

    private record Struct(List<Field> fields) implements Type {}

    private record Field(String name, Type type) {}

    final String name;
    final Set<Change> changes = EnumSet.noneOf(Change.class);
    /** Those of the changes that lie inside an array whose elements are arrays or maps. */
    final Set<Change> changesInNestedArrays = EnumSet.noneOf(Change.class);

    final String type;
    final List<String> oldValues = new ArrayList<>();
    final List<String> newValues = new ArrayList<>();
    /** For each new value, its numbers by their paths. */
    final List<Map<String, Integer>> newNumbers = new ArrayList<>();

    private final Random random;
    private final String sourceType;
    private int lastNumber;

    NestedColumn(String name, List<Change> possible, Random random) {
        this.name = name;
        this.random = random;
        Type stored = type(1 + random.nextInt(4));
        Type given = changed(stored, List.of(any(possible), any(possible)), false);
        type = sql(stored);
        sourceType = sql(given);
        for (int row = 0; row < ROWS; row++) {
            oldValues.add(value(stored, "", new HashMap<>()));
            newNumbers.add(new HashMap<>());
            newValues.add(value(given, "", newNumbers.get(row)));
        }
    }

    @Override
    public String toString() {
        return name + " " + type + " from " + sourceType + " " + changes;
    }

    private Type type(int depth) {
        if (depth == 0) {
            return new Scalar(any(SCALARS));
        }
        return switch (depth == 1 ? 2 : random.nextInt(4)) {
            case 0 -> new ArrayOf(type(depth - 1));
            case 1 -> new MapOf(any(KEYS), type(depth - 1));
            default ->
                new Struct(IntStream.range(0, 2 + random.nextInt(2))
                        .mapToObj(i -> new Field("f" + i, type(random.nextInt(depth))))
                        .toList());
        };
    }

    private Type changed(Type stored, List<Change> allowed, boolean inNestedArray) {
        Change change = random.nextInt(3) == 0 ? null : any(allowed);
        if (stored instanceof ArrayOf array) {
            return new ArrayOf(changed(array.element, allowed, inNestedArray || !(array.element instanceof Struct)));
        } else if (stored instanceof MapOf map) {
            String key = change == Change.RETYPED && changes.add(change) ? any(KEYS) : map.key;
            return new MapOf(key, changed(map.value, allowed, inNestedArray));
        } else if (!(stored instanceof Struct)) {
            if (change != Change.RETYPED) {
                return stored;
            }
            changes.add(change);
            return new Scalar(any(SCALARS));
        }
        List<Field> given = new ArrayList<>(((Struct) stored).fields);
        if (change == Change.MISSING) {
            given.remove(random.nextInt(given.size()));
        }
        given.replaceAll(field -> new Field(field.name, changed(field.type, allowed, inNestedArray)));
        if (change == null || change == Change.RETYPED) {
            return new Struct(given);
        }
        int place = random.nextInt(given.size());
        switch (change) {
            case EXTRA -> given.add(place, new Field("extra", type(random.nextInt(2))));
            case REORDERED -> Collections.rotate(given, 1 + random.nextInt(given.size() - 1));
            case RENAMED -> given.set(place, new Field("other", given.get(place).type));
            case UPPER_CASE -> given.replaceAll(field -> new Field(field.name.toUpperCase(Locale.ROOT), field.type));
            default -> {}
        }
        changes.add(change);
        if (inNestedArray) {
            changesInNestedArrays.add(change);
        }
        return new Struct(given);
    }

    private String value(Type of, String path, Map<String, Integer> numbers) {
        return "CAST(" + (random.nextInt(5) == 0 ? "NULL" : literal(of, path, numbers)) + " AS " + sql(of) + ")";
    }

    private String literal(Type of, String path, Map<String, Integer> numbers) {
        if (of instanceof Struct struct) {
            return struct.fields.stream()
                    .map(field -> "'" + field.name + "', "
                            + value(field.type, path + "." + field.name.toLowerCase(Locale.ROOT), numbers))
                    .collect(joining(", ", "named_struct(", ")"));
        } else if (of instanceof Scalar) {
            numbers.put(path, ++lastNumber);
            return "" + lastNumber;
        }
        return IntStream.range(0, 1 + random.nextInt(2))
                .mapToObj(i -> of instanceof MapOf map
                        ? i + ", " + value(map.value, path + "." + i, numbers)
                        : value(((ArrayOf) of).element, path + "." + i, numbers))
                .collect(joining(", ", of instanceof MapOf ? "map(" : "array(", ")"));
    }

    private static String sql(Type of) {
        if (of instanceof Struct struct) {
            return struct.fields.stream()
                    .map(field -> field.name + ": " + sql(field.type))
                    .collect(joining(", ", "STRUCT<", ">"));
        } else if (of instanceof MapOf map) {
            return "MAP<" + map.key + ", " + sql(map.value) + ">";
        }
        return of instanceof ArrayOf array ? "ARRAY<" + sql(array.element) + ">" : ((Scalar) of).sql;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
