package dev.silt.text;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.Bits;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.StructType;
import java.nio.charset.StandardCharsets;

/**
 * The fast JSON parser: it splits objects into cells straight from their bytes.
 *
 * <p>Rows usually repeat the same keys in the same order, so each key is first compared with the one that
 * {@link JsonKeys} predicts. Maps, objects that must be kept as text, and anything that may be invalid are left to
 * Jackson.
 */
final class JsonSplitter {
    private static final int NULL = word("null");
    private static final int TRUE = word("true");
    private static final int FALSE_END = word("alse");
    private static final int NAN = word("NaN\0");

    private JsonSplitter() {}

    /** Adds the rows of a chunk, which are in an array or follow one another. False if it gave up. */
    static boolean split(Chunk chunk, boolean isArray, Cells rows) {
        byte[] json = chunk.text;
        int at = JsonValues.afterSpace(json, 0);
        if (isArray) {
            at = json[at] == '[' ? JsonValues.afterSpace(json, at + 1) : chunk.length;
        }
        int line = 0;
        int counted = 0;
        while (json[at] == '{') {
            line += Bits.count(chunk.lineBreaks, counted, at);
            counted = at;
            if (rows.size == rows.mostRows) {
                chunk.leaveRest(at, line, isArray);
                return true;
            }
            rows.addRow(line);
            at = addFields(rows, json, at + 1);
            if (at < 0) {
                return false;
            }
            at = JsonValues.afterSpace(json, at);
            if (isArray) {
                if (json[at] != ',') {
                    return json[at] == ']' && JsonValues.afterSpace(json, at + 1) == chunk.length;
                }
                at = JsonValues.afterSpace(json, at + 1);
            }
        }
        return !isArray && at == chunk.length;
    }

    /**
     * Adds the fields of an object whose own cell has been added, from just after its opening brace. Returns the place
     * after its closing brace, or -1.
     */
    static int addFields(Cells object, byte[] json, int from) {
        int at = JsonValues.afterSpace(json, from);
        if (json[at] == '}') {
            return at + 1;
        }
        JsonKeys keys = object.keys();
        JsonKeys.Key previous = keys.start;
        int index = object.size - 1;
        while (true) {
            JsonKeys.Key key = previous.next;
            if (key == null || !key.isAt(json, at)) {
                key = keys.find(json, at);
                if (key == null) {
                    return -1;
                }
                previous.next = key;
            }
            previous = key;
            Cells field = key.field;
            if (field.size != index && field.padBefore(index).size > index) {
                return -1;
            }
            at = addValue(field, json, at + key.length);
            if (at < 0) {
                return -1;
            }
            if (json[at] != ',') {
                at = JsonValues.afterSpace(json, at);
                if (json[at] != ',') {
                    return json[at] == '}' ? at + 1 : -1;
                }
            }
            at++;
        }
    }

    private static int addElements(Cells array, byte[] json, int from) {
        Cells elements = array.elements();
        int at = JsonValues.afterSpace(json, from);
        boolean more = json[at] != ']';
        while (more) {
            at = addValue(elements, json, at);
            if (at < 0) {
                return -1;
            }
            at = JsonValues.afterSpace(json, at);
            more = json[at] == ',';
            at += more ? 1 : 0;
        }
        array.endElements();
        return json[at] == ']' ? at + 1 : -1;
    }

    private static int addValue(Cells cells, byte[] json, int at) {
        if (cells.variants != null) {
            return cells.variants.add(cells, json, at);
        }
        byte first = json[at];
        int end;
        long cell;
        if (first == '"') {
            end = JsonValues.afterPlainText(json, at + 1);
            if (json[end] != '"') {
                return addEscaped(cells, json, at + 1);
            }
            cell = Cell.of(Cell.STRING, at + 1, end++ - at - 1);
        } else if (first >= '-' && first <= '9') {
            end = JsonValues.afterNumber(json, at);
            cell = Cell.of(Cell.BARE, at, end - at);
        } else {
            long word = Words.get(json, at);
            if ((int) word == NULL) {
                cells.add(Cell.NULL);
                return at + 4;
            }
            // True and false come in no predictable order, so they are told apart without a branch.
            int isFalse = (((first & 0xff) ^ 'f') - 1) >>> 31;
            if ((int) (word >>> (Byte.SIZE * isFalse)) != (TRUE ^ ((TRUE ^ FALSE_END) & -isFalse))) {
                return addOther(cells, json, at);
            }
            end = at + 4 + isFalse;
            cell = Cell.of(Cell.BARE, at, end - at);
        }
        cells.add(cell);
        return cells.nested ? -1 : end;
    }

    private static int addEscaped(Cells cells, byte[] json, int start) {
        int end = JsonValues.afterString(json, start);
        long cell = end < 0 || cells.nested ? Cell.NULL : JsonValues.unescape(cells.chunk, start, end - 1);
        cells.add(cell);
        return cell == Cell.NULL ? -1 : end;
    }

    private static int addOther(Cells cells, byte[] json, int at) {
        boolean free = cells.declared == null && !cells.isText && cells.depth < Limits.NESTING_DEPTH - 1;
        if (json[at] == '{' && (free || cells.declared instanceof StructType)) {
            cells.addEmpty(Cell.OBJECT);
            return addFields(cells, json, at + 1);
        }
        if (json[at] == '[' && (free || cells.declared instanceof ArrayType)) {
            cells.addEmpty(Cell.ARRAY);
            return addElements(cells, json, at + 1);
        }
        if (((int) Words.get(json, at) & 0xffffff) == NAN && !cells.nested) {
            cells.add(Cell.of(Cell.BARE, at, 3));
            return at + 3;
        }
        int value = JsonValues.afterSpace(json, at);
        return value == at ? -1 : addValue(cells, json, value);
    }

    private static int word(String text) {
        return (int) Words.head(text.getBytes(StandardCharsets.US_ASCII), 0, Integer.BYTES);
    }
}
