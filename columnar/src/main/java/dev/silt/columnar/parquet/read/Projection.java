package dev.silt.columnar.parquet.read;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.FileField.Shape;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.parquet.schema.Widening;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches the requested schema to one file's columns, and assembles decoded leaf columns into nested vectors. */
final class Projection {
    private final ParquetFile file;
    private final List<Leaf> leaves = new ArrayList<>();
    private final Map<Integer, Integer> listDefinitions = new HashMap<>();
    private final ReadRequest request;
    private final Node root;

    /**
     * One requested field.
     *
     * @param field its match in the file, or null if there is none
     * @param leaf the index of the first leaf at or below it, whose levels give its nulls and offsets
     * @param variant for a variant column, builds the variants from the node's only child, the stored struct
     */
    record Node(
            DataType type,
            @Nullable FileField field,
            List<Node> children,
            int leaf,
            @Nullable VariantColumn variant) {
        Node(DataType type, @Nullable FileField field, List<Node> children, int leaf) {
            this(type, field, children, leaf, null);
        }
    }

    Projection(ParquetFile file, ReadRequest request) {
        this.file = file;
        this.request = request;
        root = new Node(request.schema(), file.root(), fields(request.schema(), request.stored(), file.root(), ""), 0);
    }

    ReadRequest request() {
        return request;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    /**
     * Returns the definition level from which the outermost list or map around a leaf is not null, or 0 if there is
     * none.
     */
    int listDefinition(Leaf leaf) {
        return listDefinitions.getOrDefault(leaf.field().column(), 0);
    }

    /** The leaves of one top-level field. */
    List<Leaf> leavesOf(int field) {
        List<Node> fields = root.children();
        return leaves.subList(
                fields.get(field).leaf(),
                field + 1 < fields.size() ? fields.get(field + 1).leaf() : leaves.size());
    }

    /** Returns a projection of only the top-level fields from {@code from} until {@code to}, with no filter. */
    Projection part(int from, int to) {
        return new Projection(
                file,
                new ReadRequest(
                        new StructType(request.schema().fields().subList(from, to)),
                        new StructType(request.stored().fields().subList(from, to)),
                        null,
                        request.otherColumns(),
                        false));
    }

    /**
     * Returns the node at this path, or that of an enclosing struct which the file lacks. Null if it was not requested.
     */
    @Nullable
    Node find(ColumnPath path) {
        Node node = root;
        for (String name : path.names()) {
            if (node.field() == null) {
                return node;
            }
            int index = node.type() instanceof StructType struct ? struct.indexOf(name) : -1;
            if (index < 0) {
                return null;
            }
            node = node.children().get(index);
        }
        return node;
    }

    /** Builds rows from the vectors that the leaves' readers have just returned. */
    StructVector assemble(int rows, ChunkReader[] readers, Vector[] vectors) {
        return new StructVector((StructType) root.type(), rows, children(root, rows, readers, vectors), null);
    }

    private static List<Vector> children(Node node, int size, ChunkReader[] readers, Vector[] vectors) {
        List<Vector> children = new ArrayList<>(node.children().size());
        for (Node child : node.children()) {
            children.add(assemble(child, size, readers, vectors));
        }
        return children;
    }

    private static Vector assemble(Node node, int size, ChunkReader[] readers, Vector[] vectors) {
        FileField field = node.field();
        if (field == null) {
            return Vector.repeat(node.type(), null, size);
        }
        if (node.variant() != null) {
            return node.variant()
                    .assemble((StructVector) assemble(node.children().get(0), size, readers, vectors));
        }
        Levels levels = readers[node.leaf()].levels();
        boolean primitive = field.shape() == Shape.PRIMITIVE;
        if (!primitive && levels.isConstantNull(field)) {
            return Vector.repeat(node.type(), null, size);
        }
        DamagedDataException.check(
                size == (primitive ? vectors[node.leaf()].size() : levels.slots(field)),
                "the columns of a list or map disagree on its length");
        if (primitive) {
            return vectors[node.leaf()];
        }
        long[] validity = levels.validity(field, size);
        if (node.type() instanceof StructType struct) {
            return new StructVector(struct, size, children(node, size, readers, vectors), validity);
        }
        int[] offsets = levels.offsets(field, size);
        Vector elements = assemble(node.children().get(0), offsets[size], readers, vectors);
        return new ListVector(node.type(), size, offsets, elements, validity);
    }

    private List<Node> fields(StructType type, StructType stored, FileField struct, String prefix) {
        FieldFinder finder = new FieldFinder(struct.children());
        List<Node> nodes = new ArrayList<>();
        for (int i = 0; i < type.length(); i++) {
            String path = prefix + type.at(i).getName();
            FileField match;
            try {
                match = finder.find(stored.at(i));
            } catch (UnsupportedFeatureException e) {
                throw ReadErrors.located(e, file.location(), path);
            }
            nodes.add(node(type.at(i).getDataType(), stored.at(i).getDataType(), match, path));
        }
        return nodes;
    }

    private Node node(DataType type, DataType stored, @Nullable FileField field, String path) {
        int first = leaves.size();
        Kind kind = Kind.of(type);
        if (field == null
                || StoredType.isUntyped(field.element())
                || (field.shape() != Shape.PRIMITIVE && field.leaves().isEmpty())) {
            return new Node(type, null, List.of(), first);
        }
        if (field.shape() == Shape.STRUCT && kind == Kind.VARIANT) {
            return variant(field, path);
        }
        List<Node> children = List.of();
        if (field.shape() == Shape.PRIMITIVE && !kind.isNested()) {
            addLeaf(field, type, path);
        } else if (field.shape() == Shape.STRUCT && kind == Kind.STRUCT) {
            children = fields((StructType) type, (StructType) stored, field, path + ".");
        } else if (field.shape() == Shape.LIST && kind == Kind.ARRAY) {
            children = List.of(node(
                    ListVector.elementType(type),
                    ListVector.elementType(stored),
                    field.children().get(0),
                    path + ".element"));
        } else if (field.shape() == Shape.MAP && kind == Kind.MAP) {
            children = List.of(
                    entries((MapType) type, (MapType) stored, field.children().get(0), path));
        } else {
            throw mismatch(path, field.shape().name().toLowerCase(Locale.ROOT), type);
        }
        if (leaves.size() == first) {
            // The file has none of the requested fields, so read another leaf to learn in which rows the struct is
            // null.
            FileField anyLeaf = field.leaves().get(0);
            addLeaf(anyLeaf, file.storedType(anyLeaf, path).type(), path);
        }
        if ((kind == Kind.ARRAY || kind == Kind.MAP) && field.repetition() == 0) {
            for (Leaf leaf : leaves.subList(first, leaves.size())) {
                listDefinitions.put(leaf.field().column(), field.definition());
            }
        }
        return new Node(type, field, children, first);
    }

    private Node variant(FileField group, String path) {
        VariantColumn variant;
        try {
            variant = new VariantColumn(group);
        } catch (RuntimeException e) {
            throw ReadErrors.located(e, file.location(), path);
        }
        Node stored = node(variant.stored(), variant.stored(), group, path);
        return new Node(VariantType.VARIANT, group, List.of(stored), stored.leaf(), variant);
    }

    private Node entries(MapType type, MapType stored, FileField entry, String path) {
        int first = leaves.size();
        Node key = node(type.getKeyType(), stored.getKeyType(), entry.children().get(0), path + ".key");
        Node value = node(
                type.getValueType(), stored.getValueType(), entry.children().get(1), path + ".value");
        return new Node(ListVector.elementType(type), entry, List.of(key, value), first);
    }

    private void addLeaf(FileField field, DataType type, String path) {
        // Times of day, and timestamps in nanoseconds, can be read as the numbers that they are stored as.
        boolean bare = Kind.of(type) == Kind.LONG
                && (StoredType.timeOfDayUnit(field.element()) != null
                        || file.storedType(field, path).unit() == StoredType.Unit.NANOS);
        StoredType stored = bare ? StoredType.bare(field.element()) : file.storedType(field, path);
        if (!Widening.allows(stored.type(), type)) {
            throw mismatch(path, TypeNames.sql(stored.type()), type);
        }
        leaves.add(new Leaf(field, path, stored, type, LegacyCalendar.of(file.footer(), stored)));
    }

    private SiltException mismatch(String path, String found, DataType wanted) {
        return new BadInputException("Could not read " + file.location() + ", column \"" + path + "\": the file has "
                + found + " values, which cannot be read as " + TypeNames.sql(wanted) + ".");
    }
}
