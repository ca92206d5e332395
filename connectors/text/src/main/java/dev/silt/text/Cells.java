package dev.silt.text;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in one chunk, still as text. Columns form a tree: objects have fields, which have a cell for
 * each of their parent's, and arrays and maps have elements.
 */
final class Cells {
    static final byte NULL = 0;
    /** A CSV field, or a JSON number or boolean. */
    static final byte BARE = 1;
    /** A JSON string, which is not taken for a number or boolean unless the table says so. */
    static final byte STRING = 2;

    static final byte OBJECT = 3;
    static final byte ARRAY = 4;

    /** A value of the declared type, which is in {@link #numbers} and has no text. */
    static final byte NUMBER = 5;

    private static final int FIRST_CAPACITY = 64;

    final String name;
    /** The type that the table gives this column, if it has the column. */
    final @Nullable DataType declared;

    /** Whether the declared type is a struct, array or map. */
    final boolean nested;

    int size;
    byte[] tags = new byte[FIRST_CAPACITY];
    /** Where each cell's text starts in {@link #data}. */
    int[] offsets = new int[FIRST_CAPACITY + 1];

    byte[] data = new byte[FIRST_CAPACITY];
    long[] numbers = new long[0];

    /** The field that followed this one in the last object, and so most likely does in the next. */
    @Nullable
    Cells nextField;

    @Nullable
    Cells firstField;
    /** The key as it was last spelled. */
    SerializedString lastKey = new SerializedString("");
    /** Whether there were too many keys to make fields of, so that some values were dropped. */
    boolean overflowed;

    private final Chunk chunk;
    private final @Nullable Cells parent;
    private final Map<String, Cells> fields = new LinkedHashMap<>();
    private @Nullable Map<String, StructField> declaredFields;
    private @Nullable Cells elements;
    private Spelling spelling = Spelling.PLAIN;
    private @Nullable ShortNumbers shortNumbers;
    /** For the root, the line of each row; for an array or map, where each cell's elements end. */
    private int[] marks = new int[0];

    private Cells(Chunk chunk, @Nullable Cells parent, String name, @Nullable DataType declared) {
        this.chunk = chunk;
        this.parent = parent;
        this.name = name;
        this.declared = declared;
        this.nested = declared != null && Kind.of(declared).isNested();
        spell(parent == null ? Spelling.PLAIN : parent.spelling);
    }

    /** The rows of a chunk. */
    static Cells parse(Chunk chunk, @Nullable StructType schema) {
        Cells rows = new Cells(chunk, null, "", schema);
        chunk.syntax().parse(chunk, rows);
        return rows;
    }

    Spelling spelling() {
        return spelling;
    }

    /** Sets the spelling of this column, and of the fields that are yet to be added. */
    void spell(Spelling newSpelling) {
        spelling = newSpelling;
        shortNumbers = declared == null ? null : ShortNumbers.of(Kind.of(declared), spelling);
    }

    boolean isRoot() {
        return parent == null;
    }

    /** The field with this name in any letter case, which is added if it is new. */
    Cells field(String fieldName) {
        String key = Shape.key(fieldName);
        Cells field = fields.get(key);
        if (field == null) {
            if (declaredFields == null) {
                declaredFields = declared instanceof StructType struct ? Shape.fieldsByKey(struct) : Map.of();
            }
            StructField known = declaredFields.get(key);
            field = known == null
                    ? new Cells(chunk, this, fieldName.strip(), null)
                    : new Cells(chunk, this, known.getName(), known.getDataType());
            fields.put(key, field);
        }
        return field;
    }

    Map<String, Cells> fields() {
        return fields;
    }

    /** The elements of arrays, or the key-value structs of maps. */
    Cells elements() {
        if (elements == null) {
            elements = new Cells(chunk, this, "", declared == null ? null : ListVector.elementType(declared));
        }
        return elements;
    }

    /** Where each cell's elements start, and after them where the last one's end. */
    int[] elementOffsets() {
        int[] starts = new int[size + 1];
        for (int i = 0; i < size; i++) {
            starts[i + 1] = tags[i] == ARRAY ? marks[i] : starts[i];
        }
        return starts;
    }

    void addText(byte tag, char[] text, int start, int length) {
        long number = shortNumbers == null ? ShortNumbers.NONE : shortNumbers.read(text, start, start + length);
        if (number == ShortNumbers.NONE) {
            copyText(tag, text, start, length);
            return;
        }
        add(NUMBER);
        if (numbers.length < size) {
            numbers = Arrays.copyOf(numbers, tags.length);
        }
        numbers[size - 1] = number;
    }

    private void copyText(byte tag, char[] text, int start, int length) {
        int at = offsets[size];
        if (data.length - at < length) {
            growData(at + length);
        }
        byte[] into = data;
        int all = 0;
        for (int i = 0; i < length; i++) {
            char c = text[start + i];
            all |= c;
            into[at + i] = (byte) c;
        }
        add(tag, all < 0x80 ? at + length : encode(text, start, start + length, at));
    }

    void addText(byte tag, String text) {
        addText(tag, text.toCharArray(), 0, text.length());
    }

    /** Adds a cell without text: a null, or an object whose fields are yet to be added. */
    void add(byte tag) {
        add(tag, offsets[size]);
    }

    /** Adds a row to the root. Its line is counted from the chunk's first. */
    void addRow(int line) {
        add(OBJECT);
        mark(line);
    }

    /** Ends the array or map that was added last. */
    void endElements() {
        mark(elements().size);
    }

    /** Adds nulls for the objects that lacked this field. */
    Cells padTo(int newSize) {
        while (size < newSize) {
            add(NULL);
        }
        return this;
    }

    String text(int index) {
        return new String(data, offsets[index], offsets[index + 1] - offsets[index], StandardCharsets.UTF_8);
    }

    Batch.Origin origin() {
        return chunk.origin(marks);
    }

    /** An error about the cell at {@code index}, whose row has been added. */
    BadRowException error(int index, String problem) {
        int row = index;
        Cells cells = this;
        for (; cells.parent != null; cells = cells.parent) {
            if (cells == cells.parent.elements) {
                int[] starts = cells.parent.elementOffsets();
                int list = 0;
                while (list < cells.parent.size - 1 && starts[list + 1] <= row) {
                    list++;
                }
                row = list;
            }
        }
        return new BadRowException(cells.origin().describe(row), path(), problem);
    }

    /** The dotted name, or null for the root. */
    @Nullable
    String path() {
        String above = parent == null ? null : parent.path();
        if (parent == null || this == parent.elements) {
            return above;
        }
        return above == null ? name : above + "." + name;
    }

    /** A value as messages show it. */
    static String quoted(String value) {
        return ValueText.quote(StringType.STRING, value);
    }

    private void add(byte tag, int end) {
        if (size == tags.length) {
            tags = Arrays.copyOf(tags, Math.max(2 * size, expectedSize()));
            offsets = Arrays.copyOf(offsets, tags.length + 1);
        }
        tags[size++] = tag;
        offsets[size] = end;
    }

    private void mark(int value) {
        if (marks.length < size) {
            marks = Arrays.copyOf(marks, tags.length);
        }
        marks[size - 1] = value;
    }

    // Most chunks have a row on each line, so one step of growth is enough.
    private int expectedSize() {
        return Math.min(chunk.lineBreaks() + 1, Batch.TARGET_ROWS);
    }

    private void growData(int needed) {
        long projected = size < FIRST_CAPACITY ? 0 : (long) needed * expectedSize() / size * 9 / 8;
        long doubled = Math.max(needed, 2L * data.length);
        data = Arrays.copyOf(
                data, (int) Math.max(doubled, Math.min(projected, chunk.text().length())));
    }

    /** Writes UTF-8 at {@code from} and returns its end. The JDK's encoders would take an object per value. */
    private int encode(char[] text, int start, int end, int from) {
        int at = from;
        for (int i = start; i < end; ) {
            if (data.length - at < 4) {
                growData(at + 4 + end - i);
            }
            int c = Character.codePointAt(text, i, end);
            i += Character.charCount(c);
            if (c < 0x80) {
                data[at++] = (byte) c;
            } else if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                throw new BadValue(this, "the text holds half of a surrogate pair, which is no character");
            } else {
                int following = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
                data[at++] = (byte) (0xff80 >> following | c >> (6 * following));
                for (int shift = 6 * following - 6; shift >= 0; shift -= 6) {
                    data[at++] = (byte) (0x80 | (c >> shift & 0x3f));
                }
            }
        }
        if (at - from > Limits.VALUE_BYTES) {
            throw new BadValue(
                    this, "the value is longer than " + (Limits.VALUE_BYTES >> 20) + " MiB, which is the limit");
        }
        return at;
    }
}
