package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The unconverted values of one column in one chunk, as {@link Cell}s.
 *
 * <p>Columns form a tree whose root has a cell for each row. A field has a cell for each cell of its parent object, and
 * an array or map has a child column for its elements. The tree is reused for every chunk that is read into the same
 * buffer, and keeps the columns and value kinds that it has found so far.
 */
final class Cells {
    /** The tags of the cells that have text, as a set of bits. */
    static final int TEXT_TAGS = 1 << Cell.BARE | 1 << Cell.STRING;

    /** Memory per input byte when FastCSV or Jackson parses a chunk: a string, plus a copy of it as two-byte chars. */
    private static final int LIBRARY_COPIES = 3;

    private static final long[] NO_CELLS = {};

    final String name;
    final Chunk chunk;
    final @Nullable Cells parent;
    final int depth;

    /** The type that the table gives this column, if it has the column. */
    final @Nullable DataType declared;

    /** Whether the declared type is a struct, array or map. */
    final boolean nested;

    /** The encoder for the values if the declared type is VARIANT, and otherwise null. */
    final @Nullable JsonVariants variants;

    int size;
    long[] cells = NO_CELLS;

    /** A bit for each tag that may be among the cells. */
    int tags;

    /** The {@link ValueKinds} flags of all chunks so far. For a declared column, only {@link ValueKinds#OBJECT} is recorded. */
    int seen;

    /** The error for the first ambiguous value, such as 01/02/2024. It is thrown unless the column becomes a string. */
    @Nullable
    BadRowException ambiguity;

    /** Whether the column is text whatever else it holds, so that objects and arrays in it are kept as JSON. */
    boolean isText;

    /** Root only: whether the tree has found a column or value kind that has not been merged into the {@link InferredColumn}. */
    boolean hasNewTypeInfo;

    /**
     * Root only: whether the chunk must be parsed again, because objects or arrays were split into cells in a column
     * that has since become a string column and needs their JSON text.
     */
    boolean needsReparse;

    /** Whether there were too many keys to make fields of, so that some values were dropped. */
    boolean overflowed;

    Spelling spelling = Spelling.PLAIN;

    /** Root only: the CSV file from which the fields' {@link #spelling}s were taken. */
    @Nullable
    SourceFile spellingsFile;

    /** Root only: the number of rows after which a JSON parser stops, leaving the rest of the chunk for later. */
    int mostRows = Integer.MAX_VALUE;

    /** This field's JSON key as it was last written, in its original letter case. */
    String lastKey = "";

    /** The null cells that {@link #padTo} added for a missing key, as opposed to explicit nulls. */
    private final BitSet padding = new BitSet(0);

    private final Cells root;
    private final Map<String, Cells> fieldsByKey = new HashMap<>();
    private final Map<String, Cells> fieldsByName = new HashMap<>();
    private final List<Cells> fields = new ArrayList<>();
    private @Nullable Map<String, StructField> declaredFields;
    private @Nullable Cells elements;
    private @Nullable JsonKeys keys;

    /** Root only: 0 if row n is on line n of the chunk for every row, so that line numbers need not be kept. */
    private int skippedLines;

    /** Root only: the number of cells that {@link #padBefore} has added. */
    private long padded;

    /** Aborts a parse whose rows need more cells than the chunk allows. {@link #parse} then tries fewer rows. */
    private static final class TooSparse extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooSparse() {
            super(null, null, false, false);
        }
    }

    /** The root of a tree for the rows of {@code chunk}. */
    Cells(Chunk chunk, @Nullable StructType target) {
        this(chunk, null, "", target);
    }

    private Cells(Chunk chunk, @Nullable Cells parent, String name, @Nullable DataType declared) {
        this.chunk = chunk;
        this.parent = parent;
        this.name = name;
        this.declared = declared;
        this.nested = declared != null && Kind.of(declared).isNested();
        this.isText = declared instanceof StringType;
        this.root = parent == null ? this : parent.root;
        this.depth = parent == null ? 0 : parent.depth + 1;
        this.variants = declared instanceof VariantType ? new JsonVariants(chunk, Limits.NESTING_DEPTH - depth) : null;
        this.spelling = parent == null ? Spelling.PLAIN : parent.spelling;
        root.hasNewTypeInfo = true;
    }

    /**
     * Parses the chunk into this root's tree.
     *
     * <p>Every object gets a cell for each key that any other has, so sparse JSON can need thousands of times its own
     * size. In that case only the first rows are parsed, and the chunk records where the remaining ones start.
     */
    void parse() {
        mostRows = Integer.MAX_VALUE;
        while (!tryParse()) {
            if (size <= 1) {
                throw error(
                        0,
                        "the objects in this row have too many different keys: as columns they take more memory than the"
                                + " budget allows. Declare their column as a MAP or a STRING, or give Java more heap");
            }
            mostRows = size / 2;
        }
    }

    /** Tries the fast parser and falls back on the library. Returns false if the rows need too many cells. */
    private boolean tryParse() {
        try {
            clear();
            if (!chunk.parser().split(chunk, this)) {
                clear();
                if ((long) chunk.length * LIBRARY_COPIES > HeapLimit.ROW_BYTES
                        && chunk.length > HeapLimit.LARGE_BATCH_BYTES) {
                    throw new BadRowException(
                            chunk.place(0),
                            null,
                            HeapLimit.problem(
                                    "the long record that starts here is broken or has an unusual form, and parsing it takes",
                                    (long) chunk.length * LIBRARY_COPIES));
                }
                chunk.parser().parse(chunk, this);
            }
        } catch (TooSparse e) {
            return false;
        }
        long count = count(size);
        chunk.cellsPerByte = count / Math.max(1, chunk.parsedBytes());
        return allows(count);
    }

    private boolean allows(long count) {
        return !(chunk.parser() instanceof JsonSyntax) || count <= chunk.mostCells(size);
    }

    void clear() {
        if (isRoot()) {
            chunk.endAt(chunk.length);
            chunk.leaveNoRest();
            skippedLines = 0;
            padded = 0;
            needsReparse = false;
        }
        // In sparse input a column may be large in one chunk only, so release an array that is now mostly unused.
        cells = size < cells.length / 4 ? NO_CELLS : cells;
        size = 0;
        tags = 0;
        padding.clear();
        overflowed = false;
        if (!isText && declared == null && InferredColumn.isAlwaysText(seen)) {
            isText = true;
            fields.clear();
            fieldsByKey.clear();
            fieldsByName.clear();
            elements = null;
            keys = null;
        }
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).clear();
        }
        if (elements != null) {
            elements.clear();
        }
    }

    boolean isRoot() {
        return parent == null;
    }

    Cells root() {
        return root;
    }

    /** Records that the column has values with these {@link ValueKinds} flags. */
    void see(int flags) {
        if ((flags & ~seen) != 0) {
            seen |= flags;
            root.hasNewTypeInfo = true;
        }
    }

    /** The field with this name in any letter case, which is added if it is new. */
    Cells field(String fieldName) {
        Cells field = fieldsByName.get(fieldName);
        return field != null ? field : findField(fieldName);
    }

    /** The field with this name, or null if no object in this chunk has it. */
    @Nullable
    Cells filledField(String fieldName) {
        Cells field = fieldsByName.get(fieldName);
        field = field != null ? field : fieldsByKey.get(InferredColumn.key(fieldName));
        return field == null || field.size == 0 ? null : field;
    }

    List<Cells> fields() {
        return fields;
    }

    /** The elements of arrays, or the key-value structs of maps. */
    Cells elements() {
        if (elements == null) {
            elements = new Cells(chunk, this, "", declared == null ? null : ListVector.elementType(declared));
        }
        return elements;
    }

    boolean hasElements() {
        return elements != null;
    }

    boolean isElements() {
        return parent != null && parent.elements == this;
    }

    JsonKeys keys() {
        if (keys == null) {
            keys = new JsonKeys(this);
        }
        return keys;
    }

    /** Where each cell's elements start, and after them where the last one's end. */
    int[] elementOffsets() {
        int[] starts = new int[size + 1];
        for (int i = 0; i < size; i++) {
            starts[i + 1] = Cell.tag(cells[i]) == Cell.ARRAY ? Cell.start(cells[i]) : starts[i];
        }
        return starts;
    }

    void add(long cell) {
        if (size == cells.length) {
            grow();
        }
        cells[size++] = cell;
        tags |= 1 << Cell.tag(cell);
    }

    private void grow() {
        long bytes = (long) size * (Long.BYTES + HeapLimit.ELEMENT_BYTES);
        if (bytes > HeapLimit.ROW_BYTES && isElements()) {
            throw new BadRowException(
                    chunk.place(Cell.start(root.cells[Math.max(0, root.size - 1)])),
                    path(),
                    HeapLimit.problem("the elements take at least", bytes));
        }
        cells = Arrays.copyOf(cells, Math.max(4, 2 * size));
    }

    /** Adds a cell without text: a null, or an object or array whose content is yet to be added. */
    void addEmpty(int tag) {
        add(Cell.of(tag, 0, 0));
    }

    /** Adds a row to the root. Its line is counted from the chunk's first. */
    void addRow(int line) {
        skippedLines |= line ^ size;
        add(Cell.of(Cell.OBJECT, line, 0));
    }

    /** Adds a value that FastCSV or Jackson has decoded, by appending it to the chunk as UTF-8. */
    void addText(int tag, char[] text, int start, int length) {
        chunk.reserve(length);
        int from = chunk.used;
        for (int i = start, end = start + length; i < end; ) {
            int c = Character.codePointAt(text, i, end);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                throw new BadValue(this, "the text holds half of a surrogate pair, which is no character");
            }
            if (c >= 0x80) {
                chunk.reserve(end - i + Integer.BYTES);
            }
            chunk.appendCodePoint(c);
            i += Character.charCount(c);
        }
        if (chunk.used - from > Limits.VALUE_BYTES) {
            throw new BadValue(
                    this, "the value is longer than " + (Limits.VALUE_BYTES >> 20) + " MiB, which is the limit");
        }
        add(Cell.of(tag, from, chunk.used - from));
    }

    void addText(int tag, String text) {
        addText(tag, text.toCharArray(), 0, text.length());
    }

    /** Ends the array or map that was added last. */
    void endElements() {
        cells[size - 1] = Cell.of(Cell.ARRAY, elements().size, 0);
    }

    /** Sets the size, and leaves any new cells and the {@link #tags} for the caller to set. */
    Cells resize(int newSize) {
        if (cells.length < newSize) {
            cells = Arrays.copyOf(cells, newSize + newSize / 4);
        }
        size = newSize;
        return this;
    }

    /** Adds nulls for the objects that lacked this field. */
    Cells padTo(int newSize) {
        if (size < newSize) {
            padding.set(size, newSize);
            if (cells.length <= newSize) {
                cells = Arrays.copyOf(cells, Math.max(newSize + 1, cells.length + cells.length / 2));
            }
            Arrays.fill(cells, size, newSize, Cell.NULL);
            tags |= 1 << Cell.NULL;
            size = newSize;
        }
        return this;
    }

    /** As {@link #padTo}, for use while parsing: it throws {@link TooSparse} once the padding exceeds the limit. */
    Cells padBefore(int index) {
        if (size < index) {
            root.padded += index - size;
            if (!root.allows(root.padded)) {
                throw new TooSparse();
            }
        }
        return padTo(index);
    }

    /**
     * Records, for each field of {@code type}, which of this column's objects lack its key. Call it after conversion.
     */
    void findMissingKeys(StructType type, ColumnPath path, Map<ColumnPath, BitSet> missingKeys) {
        BitSet objects = null;
        for (StructField field : type.fields()) {
            Cells found = filledField(field.getName());
            if (found == null || !found.padding.isEmpty()) {
                objects = objects == null ? BitSet.valueOf(withTags(1 << Cell.OBJECT)) : objects;
                BitSet missing = objects;
                if (found != null) {
                    missing = (BitSet) objects.clone();
                    missing.and(found.padding);
                }
                missingKeys.put(path.child(field.getName()), missing);
            }
            if (found != null && field.getDataType() instanceof StructType struct) {
                found.findMissingKeys(struct, path.child(field.getName()), missingKeys);
            }
        }
    }

    int tag(int index) {
        return Cell.tag(cells[index]);
    }

    /** A bit for each cell, set if its tag is among the bits of {@code wanted}. */
    long[] withTags(int wanted) {
        long[] bits = Bits.allocate(size);
        if ((tags & ~wanted) == 0) {
            Arrays.fill(bits, -1);
            if (size % Long.SIZE != 0) {
                bits[bits.length - 1] >>>= -size;
            }
        } else if ((tags & wanted) != 0) {
            markTags(wanted, bits);
        }
        return bits;
    }

    boolean hasAny(int wanted) {
        return (tags & wanted) != 0;
    }

    String text(int index) {
        return Cell.text(cells[index], chunk.text);
    }

    /** Gives the file and line of each of the root's rows. The result stays valid after the chunk is reused. */
    Batch.Origin origin() {
        String file = chunk.fileName;
        long first = chunk.firstLine;
        if (skippedLines == 0) {
            return row -> Chunk.place(file, first + row);
        }
        int[] lines = new int[size];
        for (int row = 0; row < size; row++) {
            lines[row] = Cell.start(cells[row]);
        }
        return row -> Chunk.place(file, first + lines[row]);
    }

    /** An error about the cell at {@code index}, whose row has been added. */
    BadRowException error(int index, String problem) {
        int row = index;
        for (Cells column = this; column.parent != null; column = column.parent) {
            if (column.isElements()) {
                int[] starts = column.parent.elementOffsets();
                int list = 0;
                while (list < column.parent.size - 1 && starts[list + 1] <= row) {
                    list++;
                }
                row = list;
            }
        }
        return new BadRowException(chunk.place(Cell.start(root.cells[row])), path(), problem);
    }

    /** The dotted name, or null for the root. */
    @Nullable
    String path() {
        String above = parent == null ? null : parent.path();
        if (parent == null || isElements()) {
            return above;
        }
        return above == null ? name : above + "." + name;
    }

    /** Quotes a value for an error message. */
    static String quoted(String value) {
        return ValueText.quote(StringType.STRING, value);
    }

    /** Counts the cells of this column and its descendants once padded to {@code paddedSize}. Empty columns count 0. */
    private long count(int paddedSize) {
        if (size == 0) {
            return 0;
        }
        long count = paddedSize + (elements == null ? 0 : elements.count(elements.size));
        for (int i = 0; i < fields.size(); i++) {
            count += fields.get(i).count(paddedSize);
        }
        return count;
    }

    private void markTags(int wanted, long[] bits) {
        for (int word = 0; word < bits.length; word++) {
            bits[word] = markTags(cells, word * Long.SIZE, Math.min(size, (word + 1) * Long.SIZE), wanted);
        }
    }

    private static long markTags(long[] cells, int from, int to, int wanted) {
        long bits = 0;
        for (int i = to - 1; i >= from; i--) {
            bits += bits + (wanted >>> Cell.tag(cells[i]) & 1);
        }
        return bits;
    }

    private Cells findField(String fieldName) {
        String key = InferredColumn.key(fieldName);
        Cells field = fieldsByKey.get(key);
        if (field == null) {
            if (declaredFields == null) {
                declaredFields = declared instanceof StructType struct ? InferredColumn.fieldsByKey(struct) : Map.of();
            }
            StructField known = declaredFields.get(key);
            field = known == null
                    ? new Cells(chunk, this, fieldName.strip(), null)
                    : new Cells(chunk, this, known.getName(), known.getDataType());
            fieldsByKey.put(key, field);
            fields.add(field);
        }
        if (fieldsByName.size() < 2 * fields.size()) {
            fieldsByName.put(fieldName, field);
        }
        return field;
    }
}
