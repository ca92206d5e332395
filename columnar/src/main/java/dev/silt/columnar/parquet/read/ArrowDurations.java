package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Limits;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.schema.FileField;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns of a file that hold Arrow durations. Parquet has no such type, so Arrow writes plain integers, and
 * records their unit only in the Arrow schema that it stores in the footer. That schema is a FlatBuffers message
 * (Arrow's Message.fbs and Schema.fbs). This class reads only its fields' names, children and types.
 */
final class ArrowDurations {
    private static final int CONTINUATION_MARKER = -1;
    private static final int MESSAGE_HEADER = 2;
    private static final int SCHEMA_FIELDS = 1;
    private static final int FIELD_NAME = 0;
    private static final int FIELD_TYPE_TAG = 2;
    private static final int FIELD_TYPE = 3;
    private static final int FIELD_CHILDREN = 5;
    private static final int DURATION_TAG = 18;
    private static final int DURATION_UNIT = 0;
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

    private final ByteBuffer message;
    private int fieldsVisited;

    private ArrowDurations(byte[] bytes) {
        message = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The unit of each column of durations, by {@link FileField#column}. */
    static Map<Integer, ChronoUnit> units(FileField root, String base64) {
        try {
            return new ArrowDurations(Base64.getDecoder().decode(base64)).units(root);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new DamagedDataException("the Arrow schema in its footer cannot be read");
        }
    }

    private Map<Integer, ChronoUnit> units(FileField root) {
        int start = (message.getInt(0) == CONTINUATION_MARKER ? 2 : 1) * Integer.BYTES;
        int schema = follow(slot(follow(start), MESSAGE_HEADER));
        Map<Integer, ChronoUnit> units = new HashMap<>();
        for (int field : tables(schema, SCHEMA_FIELDS)) {
            List<@Nullable ChronoUnit> leaves = new ArrayList<>();
            addLeaves(field, leaves, 0);
            if (Collections.frequency(leaves, null) < leaves.size()) {
                assign(name(field), leaves, root, units);
            }
        }
        return units;
    }

    /** A program that rewrites a file may keep an Arrow schema that no longer fits it, so columns are matched by name. */
    private static void assign(
            String name, List<@Nullable ChronoUnit> leaves, FileField root, Map<Integer, ChronoUnit> units) {
        for (FileField column : root.children()) {
            List<FileField> stored = column.name().equals(name) ? column.leaves() : List.of();
            for (int i = 0; stored.size() == leaves.size() && i < stored.size(); i++) {
                ChronoUnit unit = leaves.get(i);
                if (unit != null && stored.get(i).element().getType() == Type.INT64) {
                    units.put(stored.get(i).column(), unit);
                }
            }
        }
    }

    private void addLeaves(int field, List<@Nullable ChronoUnit> leaves, int depth) {
        DamagedDataException.check(
                depth <= 2 * Limits.NESTING_DEPTH + 2 && ++fieldsVisited < message.limit(),
                "the Arrow schema in its footer has a loop");
        int[] children = tables(field, FIELD_CHILDREN);
        for (int child : children) {
            addLeaves(child, leaves, depth + 1);
        }
        if (children.length == 0) {
            leaves.add(unit(field));
        }
    }

    private @Nullable ChronoUnit unit(int field) {
        int tag = slot(field, FIELD_TYPE_TAG);
        if (tag < 0 || message.get(tag) != DURATION_TAG) {
            return null;
        }
        int unit = slot(follow(slot(field, FIELD_TYPE)), DURATION_UNIT);
        return unit < 0 ? ChronoUnit.MILLIS : UNITS.get(message.getShort(unit));
    }

    private String name(int field) {
        int slot = slot(field, FIELD_NAME);
        return slot < 0
                ? ""
                : new String(
                        message.array(),
                        follow(slot) + Integer.BYTES,
                        message.getInt(follow(slot)),
                        StandardCharsets.UTF_8);
    }

    /** Returns the positions of the FlatBuffers tables in the vector that is member {@code number} of {@code table}. */
    private int[] tables(int table, int number) {
        int slot = slot(table, number);
        if (slot < 0) {
            return new int[0];
        }
        int vector = follow(slot);
        int[] tables = new int[Objects.checkIndex(message.getInt(vector), message.limit())];
        for (int i = 0; i < tables.length; i++) {
            tables[i] = follow(vector + (i + 1) * Integer.BYTES);
        }
        return tables;
    }

    /** The position of a table's member, or -1 if it has its default value. */
    private int slot(int table, int number) {
        int layout = table - message.getInt(table);
        int entry = (2 + number) * Short.BYTES;
        int offset = entry < message.getChar(layout) ? message.getChar(layout + entry) : 0;
        return offset == 0 ? -1 : table + offset;
    }

    private int follow(int position) {
        return position + message.getInt(position);
    }
}
