package dev.silt.flink.runtime;

import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.io.network.api.writer.SubtaskStateMapper;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Sends a message to the subtask given by its address modulo the parallelism. Flink's key hashing would leave some
 * subtasks idle when there are few addresses.
 */
final class AddressPartitioner extends StreamPartitioner<Tuple2<Integer, byte[]>> {
    private static final long serialVersionUID = 1L;

    /**
     * Disables unaligned checkpoints on this edge. A barrier then never overtakes a message, so files belong to the
     * same checkpoint as their rows, and no message is stored in a checkpoint.
     */
    AddressPartitioner() {
        disableUnalignedCheckpoints();
    }

    @Override
    public int selectChannel(SerializationDelegate<StreamRecord<Tuple2<Integer, byte[]>>> message) {
        return Math.floorMod(message.getInstance().getValue().f0, numberOfChannels);
    }

    @Override
    public AddressPartitioner copy() {
        return new AddressPartitioner();
    }

    @Override
    public SubtaskStateMapper getDownstreamSubtaskStateMapper() {
        return SubtaskStateMapper.ROUND_ROBIN;
    }

    @Override
    public boolean isPointwise() {
        return false;
    }

    @Override
    public String toString() {
        return "ADDRESS";
    }
}
