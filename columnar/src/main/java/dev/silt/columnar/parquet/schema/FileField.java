package dev.silt.columnar.parquet.schema;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/**
 * A field of a Parquet file, with the wrapper groups of lists and maps removed.
 *
 * @param children a struct's fields, a list's element, or a map's one struct of key and value
 * @param definition the lowest definition level at which the field is not null
 * @param slotDefinition the lowest definition level at which the field has a row, perhaps null, in its vector
 * @param repetition the number of lists and maps around the field
 * @param column the index of the field's first column chunk in a row group
 */
public record FileField(
        SchemaElement element,
        Shape shape,
        List<FileField> children,
        int definition,
        int slotDefinition,
        int repetition,
        int column) {

    /** The structure of a field. */
    public enum Shape {
        PRIMITIVE,
        STRUCT,
        LIST,
        MAP
    }

    public String name() {
        return element.getName();
    }

    /** Returns whether this group has the VARIANT annotation, which older writers left out. */
    public boolean isVariant() {
        return shape == Shape.STRUCT
                && element.isSetLogicalType()
                && element.getLogicalType().isSetVARIANT();
    }

    /** The primitive fields at or below this one, in column order. */
    public List<FileField> leaves() {
        if (shape == Shape.PRIMITIVE) {
            return List.of(this);
        }
        List<FileField> leaves = new ArrayList<>();
        for (FileField child : children) {
            leaves.addAll(child.leaves());
        }
        return leaves;
    }
}
