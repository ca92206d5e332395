package dev.silt.flink.optimize;

import dev.silt.compaction.OptimizeResult;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.Division;
import dev.silt.table.model.DataFile;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.flink.util.InstantiationUtil;

/** What the steps of one job send each other. No checkpoint holds it, so Java serialization will do. */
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

    record Rows(int bin, Division.Block block) implements Message {}

    /** Files of a bin that have been read, or written. */
    record Done(int bin, List<DataFile> removed, List<DataFile> added) implements Message {}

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
