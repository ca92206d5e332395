package dev.silt.kafka;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.compute.ValueText;
import dev.silt.table.Internals;
import dev.silt.table.log.TableLog;
import dev.silt.table.messages.Destination;
import dev.silt.table.messages.Message;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Helpers with which the formats turn the key of a Kafka tombstone into a row. */
final class Tombstones {
    private Tombstones() {}

    static byte[] key(Message tombstone) {
        byte[] key = tombstone.key();
        if (key == null) {
            throw bad("it has no key");
        }
        return key;
    }

    static String text(byte[] key) {
        if (!Utf8.isValid(key, 0, key.length)) {
            throw bad("its key is not valid UTF-8");
        }
        return new String(key, StandardCharsets.UTF_8);
    }

    /** The row for a key that is a single value. */
    static Map<String, Object> row(@Nullable Object key, List<String> keyFields) {
        if (key == null || keyFields.size() != 1) {
            throw bad("its key does not name the columns " + keyFields);
        }
        return Map.of(keyFields.get(0), key);
    }

    /** As {@link #row}, but text is read as the key column's type, since producers often send a number as text. */
    static Map<String, Object> typedRow(@Nullable Object key, Destination to) {
        List<String> keyFields = to.keyFields();
        if (!(key instanceof CharSequence text) || keyFields.size() != 1) {
            return row(key, keyFields);
        }
        TableLog log = Internals.log(to.table());
        StructType table =
                Objects.requireNonNullElseGet(log.recent(), log::latest).schema();
        int index = SchemaRules.indexOf(table, keyFields.get(0));
        Object typed = index < 0 ? null : ValueText.parse(table.at(index).getDataType(), text.toString());
        return row(typed != null ? typed : text.toString(), keyFields);
    }

    private static BadRowException bad(String problem) {
        return new BadRowException("message", null, problem);
    }
}
