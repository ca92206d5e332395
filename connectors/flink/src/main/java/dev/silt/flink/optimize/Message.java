package dev.silt.flink.optimize;

import dev.silt.compaction.OptimizeResult;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.DistributedRewrite;
import dev.silt.table.model.DataFile;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.flink.util.InstantiationUtil;

/** A message between the steps of one job. No checkpoint holds it, so Java serialization is safe across releases. */
sealed interface Message extends Serializable {
    /** A bin that one task rewrites. */
    record Whole(int bin, Bin files) implements Message {}

    /**
     * Some files of a divided bin, for one task to read.
     *
     * @param samples at first none, then the part's own, then those of all the bin's parts
     */
    record Part(int bin, int reader, Bin files, List<byte[]> samples) implements Message {
        Part with(List<byte[]> newSamples) {
            return new Part(bin, reader, files, newSamples);
        }
    }

    /** A block of rows for the task that writes its cell. */
    record Rows(int bin, DistributedRewrite.Block block) implements Message {}

    /** Tells the commit step about old files of a bin that have been read, and new files that have been written. */
    record Done(int bin, List<DataFile> removed, List<DataFile> added) implements Message {}

    /** The outcome of the commit, for the client. */
    record Result(OptimizeResult result) implements Message {}

    /** Keeps the source of a job with nothing to do from being empty. */
    record Start() implements Message {}

    default byte[] toBytes() {
        try {
            return InstantiationUtil.serializeObject(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Message fromBytes(byte[] bytes) throws IOException {
        try {
            return InstantiationUtil.deserializeObject(bytes, Message.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }
}
