package dev.silt.azure;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.azure.core.util.BinaryData;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.object.Body;
import dev.silt.table.storage.object.ObjectClient;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * A blob that is staged in blocks and then committed.
 *
 * @param id keeps these blocks apart from those that another writer stages under the same name, such as a checkpoint's
 */
record BlockUpload(Blobs blobs, BucketLocation file, UUID id) implements ObjectClient.Upload {
    @Override
    public String send(int number, long position, Body part, boolean last) throws IOException {
        // The ids of a blob's blocks must all have one length.
        String block = Base64.getEncoder()
                .encodeToString(
                        String.format(Locale.ROOT, "%s-%05d", id, number).getBytes(US_ASCII));
        return blobs.call(file, blob -> {
            blob.stageBlock(block, BinaryData.fromListByteBuffer(part.buffers()));
            return block;
        });
    }

    @Override
    public void complete(List<String> blocks) throws IOException {
        blobs.call(file, blob -> blob.commitBlockList(blocks, true));
    }

    /** Azure has no request for this. It drops the blocks that were never committed after a week. */
    @Override
    public void abort() {}
}
