package dev.silt.table.storage.object;

import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.BucketLocation;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A new object. A small one is one put, and a larger one is uploaded in parts while it is written. */
final class ObjectOutputFile implements OutputFile {
    private final ObjectClient client;
    private final Retries retries;
    private final BucketLocation file;
    private final boolean data;
    private Body body = new Body();
    private @Nullable PartSender upload;

    ObjectOutputFile(ObjectClient client, Retries retries, BucketLocation file, boolean data) {
        this.client = client;
        this.retries = retries;
        this.file = file;
        this.data = data;
    }

    @Override
    public String location() {
        return file.toString();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int room = PartSender.partBytes(upload == null ? 0 : upload.parts()) - body.size();
            if (room == 0) {
                if (upload == null) {
                    upload = new PartSender(client, retries, file, data);
                }
                upload.send(takeBody(), false);
                continue;
            }
            int count = Math.min(room, length - done);
            body.add(Arrays.copyOfRange(bytes, offset + done, offset + done + count));
            done += count;
        }
    }

    @Override
    public void finish() throws IOException {
        Body rest = takeBody();
        if (upload == null) {
            retries.run(() -> client.put(file, rest, data));
        } else {
            upload.send(rest, true);
            upload.complete();
            upload = null;
        }
    }

    @Override
    public void close() {
        takeBody();
        if (upload != null) {
            upload.abort();
            upload = null;
        }
    }

    private Body takeBody() {
        Body taken = body;
        body = new Body();
        return taken;
    }
}
