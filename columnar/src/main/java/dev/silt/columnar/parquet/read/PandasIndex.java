package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A named pandas index of evenly spaced numbers. pandas stores no column for one, only its range in the footer, as in
 * {@code {"kind": "range", "name": "id", "start": 1, "stop": 6, "step": 1}}.
 */
record PandasIndex(String name, long start, long stop, long step) {
    private static final String RANGE = "{\"kind\": \"range\", \"name\": ";

    /** The index in the footer's {@code pandas} entry, or null if it has no name or is stored as a column. */
    static @Nullable PandasIndex parse(String json) {
        if (json.contains(RANGE + "null") || !json.contains("\"range\"")) {
            return null;
        }
        // The range is a flat object, the first in the list of indexes. Writers differ in the order of its members.
        Matcher member = Pattern.compile(
                        "(?:\"index_columns\":\\s*\\[\\s*\\{|\\G(?!\\A),)\\s*\"(\\w+)\":\\s*(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(-?\\d+)|null)")
                .matcher(json);
        Map<String, String> members = new HashMap<>();
        while (member.find()) {
            if (member.group(2) != null || member.group(3) != null) {
                members.put(member.group(1), member.group(2) == null ? member.group(3) : unescape(member.group(2)));
            }
        }
        String name = members.get("name");
        try {
            return name == null || !"range".equals(members.get("kind"))
                    ? null
                    : new PandasIndex(
                            name,
                            Long.parseLong(members.get("start")),
                            Long.parseLong(members.get("stop")),
                            Long.parseLong(members.get("step")));
        } catch (NumberFormatException e) {
            throw new DamagedDataException("the pandas index \"" + name + "\" in its footer has no range");
        }
    }

    /**
     * Returns whether the range has one number for each row. It does not if a frame was split over several files,
     * because each then records the whole frame's range.
     */
    boolean covers(long rows) {
        return step != 0 && rows == Math.max(0, -Math.floorDiv(start - stop, step));
    }

    /** Fills the index's column in {@code rows}, which start at row number {@code position} of the file. */
    StructVector fill(StructVector rows, long position) {
        long[] values = new long[rows.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = start + (position + row) * step;
        }
        List<Vector> columns = new ArrayList<>(rows.fields());
        for (int i = 0; i < columns.size(); i++) {
            if (rows.structType().at(i).getName().equalsIgnoreCase(name)) {
                try {
                    columns.set(
                            i,
                            InputConversion.exactly(
                                    LongVector.of(LongType.LONG, values),
                                    columns.get(i).type()));
                } catch (BadValueException e) {
                    throw e.inField(name);
                }
            }
        }
        return new StructVector(rows.structType(), rows.size(), columns, null);
    }

    private static String unescape(String text) {
        return Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))").matcher(text).replaceAll(escape -> {
            String character = escape.group(1) != null
                    ? Character.toString(Integer.parseInt(escape.group(1), 16))
                    : "bfnrt".contains(escape.group(2)) ? escape.group().translateEscapes() : escape.group(2);
            return Matcher.quoteReplacement(character);
        });
    }
}
