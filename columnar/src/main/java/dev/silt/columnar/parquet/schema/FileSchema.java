package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.Limits;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.schema.FileField.Shape;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Parses a footer's flat list of schema elements into a tree of fields, including legacy list and map layouts. */
public final class FileSchema {
    private final List<SchemaElement> elements;
    private int next;
    private int columns;

    private FileSchema(List<SchemaElement> elements) {
        this.elements = elements;
    }

    /** The struct of the file's top-level columns. */
    public static FileField parse(List<SchemaElement> elements) {
        FileSchema parser = new FileSchema(elements);
        FileField root = parser.struct(parser.take(), new Place(0, 0, 0, 0));
        DamagedDataException.check(parser.next == elements.size(), "the schema has fields outside its root");
        return root;
    }

    private record Place(int definition, int slotDefinition, int repetition, int depth) {
        Place optional() {
            return new Place(definition + 1, slotDefinition, repetition, depth);
        }

        Place repeated() {
            return new Place(definition + 1, definition + 1, repetition + 1, depth);
        }

        Place deeper() {
            // The limit is doubled because the root and map entries add to this depth without counting as nesting.
            if (depth > 2 * Limits.NESTING_DEPTH) {
                throw new UnsupportedFeatureException("it is nested more than " + Limits.NESTING_DEPTH + " deep");
            }
            return new Place(definition, slotDefinition, repetition, depth + 1);
        }
    }

    private FileField field(Place outer) {
        SchemaElement element = take();
        if (isRepeated(element)) {
            return parent(
                    element,
                    Shape.LIST,
                    outer,
                    List.of(value(element, outer.deeper().repeated())));
        }
        return value(element, element.getRepetition_type() == FieldRepetitionType.OPTIONAL ? outer.optional() : outer);
    }

    private FileField value(SchemaElement element, Place place) {
        if (isPrimitive(element)) {
            if (columns == Limits.COLUMNS) {
                throw new UnsupportedFeatureException("it has more than " + Limits.COLUMNS + " columns");
            }
            return new FileField(
                    element,
                    Shape.PRIMITIVE,
                    List.of(),
                    place.definition(),
                    place.slotDefinition(),
                    place.repetition(),
                    columns++);
        }
        boolean map = isMap(element);
        if (!map && !isList(element)) {
            return struct(element, place);
        }
        SchemaElement repeated = take();
        DamagedDataException.check(
                element.getNum_children() == 1 && isRepeated(repeated), "a list or map has no single repeated field");
        Place inner = place.deeper().repeated();
        if (map && repeated.getNum_children() == 2) {
            return parent(element, Shape.MAP, place, List.of(struct(repeated, inner)));
        }
        return parent(
                element,
                Shape.LIST,
                place,
                List.of(isElement(repeated, element) ? value(repeated, inner) : field(inner)));
    }

    /** Returns whether a list's repeated field is the element itself, as in the legacy two-level layout. */
    private boolean isElement(SchemaElement repeated, SchemaElement list) {
        return repeated.getNum_children() != 1
                || (next < elements.size() && isRepeated(elements.get(next)))
                || repeated.getName().equals("array")
                || repeated.getName().equals(list.getName() + "_tuple");
    }

    private FileField struct(SchemaElement element, Place place) {
        List<FileField> fields = new ArrayList<>();
        for (int i = 0; i < element.getNum_children(); i++) {
            fields.add(field(place.deeper()));
        }
        return parent(element, Shape.STRUCT, place, fields);
    }

    private FileField parent(SchemaElement element, Shape shape, Place place, List<FileField> children) {
        return new FileField(
                element,
                shape,
                children,
                place.definition(),
                place.slotDefinition(),
                place.repetition(),
                children.isEmpty() ? columns : children.get(0).column());
    }

    private SchemaElement take() {
        DamagedDataException.check(next < elements.size(), "the schema lacks fields that it announces");
        return elements.get(next++);
    }

    private static boolean isPrimitive(SchemaElement element) {
        return element.isSetType() && element.getNum_children() == 0;
    }

    private static boolean isRepeated(SchemaElement element) {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    private static boolean isList(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.LIST
                || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    private static boolean isMap(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.MAP
                || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }
}
