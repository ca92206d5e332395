package dev.silt.table.deletedkeys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.vector.Vector;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/** Turns keys and sequence values into events that hold only a salted hash of the key. For one thread. */
public final class KeyHasher {
    private final MessageDigest sha256;
    private final ByteSink message = new ByteSink();
    private final byte[] prefix;

    /**
     * The column names are hashed too, so that merges with different key or sequence columns do not see each other's
     * deletes.
     *
     * @param columns the physical names of the key's columns, and then those of the sequence joined into one string
     */
    public KeyHasher(String salt, List<String> columns) {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java platform has SHA-256.", e);
        }
        add(salt.getBytes(UTF_8));
        columns.forEach(name -> add(name.getBytes(UTF_8)));
        prefix = sha256.digest(message.toByteArray());
    }

    /** The event of one row, with its key's values in the order of the columns. */
    public KeyEvent event(List<Vector> key, List<Vector> sequence, int row, long tag) {
        message.resize(0);
        message.write(prefix, 0, prefix.length);
        // Hash whether each sequence column is text, since a text sequence cannot be compared with a numeric one.
        for (Vector values : sequence) {
            message.write(OrderedBytes.isText(values.kind()) ? 1 : 0);
        }
        for (Vector values : key) {
            add(OrderedBytes.of(values, row));
        }
        sha256.update(message.array(), 0, message.size());
        ByteBuffer hash = ByteBuffer.wrap(sha256.digest());
        return new KeyEvent(hash.getLong(), hash.getLong(), OrderedBytes.of(sequence, row), tag);
    }

    private void add(byte[] bytes) {
        message.writeVarint(bytes.length);
        message.write(bytes, 0, bytes.length);
    }
}
