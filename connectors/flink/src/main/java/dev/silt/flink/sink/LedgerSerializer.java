package dev.silt.flink.sink;

import dev.silt.columnar.InvalidCallException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Serializes the committer's state for checkpoints and savepoints. It must keep reading every format that has been
 * released.
 */
final class LedgerSerializer implements SimpleVersionedSerializer<Ledger> {
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(Ledger ledger) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(ledger.appId());
        out.writeUTF(ledger.tableId());
        out.writeLong(ledger.committed());
        out.writeInt(ledger.pending().size());
        for (Ledger.Pending pending : ledger.pending()) {
            out.writeLong(pending.version());
            out.writeLong(pending.checkpointId());
            out.writeInt(pending.staged().size());
            for (Staged staged : pending.staged()) {
                byte[] files = staged.toBytes();
                out.writeInt(files.length);
                out.write(files);
            }
        }
        return bytes.toByteArray();
    }

    @Override
    public Ledger deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new InvalidCallException(
                    "The sink's state has format " + version + ", but this release of Silt reads format " + VERSION
                            + ". Restore it with the release that wrote it, or a later one.");
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        String appId = in.readUTF();
        String tableId = in.readUTF();
        long committed = in.readLong();
        List<Ledger.Pending> pending = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            pending.add(new Ledger.Pending(in.readLong(), in.readLong(), readStaged(in)));
        }
        return new Ledger(appId, tableId, committed, pending);
    }

    private static List<Staged> readStaged(DataInputStream in) throws IOException {
        List<Staged> staged = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            byte[] files = new byte[in.readInt()];
            in.readFully(files);
            staged.add(Staged.fromBytes(files));
        }
        return staged;
    }
}
