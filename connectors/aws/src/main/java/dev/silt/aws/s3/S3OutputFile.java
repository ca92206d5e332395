package dev.silt.aws.s3;

import dev.silt.columnar.io.OutputFile;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A new object. A small one is one put, and a larger one is uploaded in parts while it is written. */
final class S3OutputFile implements OutputFile {
    private final S3Object object;
    private final @Nullable String storageClass;
    private Body body = new Body();
    private @Nullable MultipartUpload upload;

    S3OutputFile(S3Object object, @Nullable String storageClass) {
        this.object = object;
        this.storageClass = storageClass;
    }

    @Override
    public String location() {
        return object.location().toString();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int room = MultipartUpload.partBytes(upload == null ? 0 : upload.parts()) - body.size();
            if (room == 0) {
                if (upload == null) {
                    upload = new MultipartUpload(object, storageClass);
                }
                upload.send(takeBody());
                continue;
            }
            int count = Math.min(room, length - done);
            body.add(Arrays.copyOfRange(bytes, offset + done, offset + done + count));
            done += count;
        }
    }

    @Override
    public void finish() throws IOException {
        if (upload == null) {
            object.put(takeBody(), put -> put.storageClass(storageClass));
        } else {
            upload.send(takeBody());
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
