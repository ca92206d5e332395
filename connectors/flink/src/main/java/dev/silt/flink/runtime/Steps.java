package dev.silt.flink.runtime;

import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;

/** Joins steps into a job. Between them flow pairs of an address and a message. */
public final class Steps {
    public static final TypeInformation<Tuple2<Integer, byte[]>> MESSAGES =
            Types.TUPLE(Types.INT, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);

    private Steps() {}

    /** Runs a step on a stream. Its name is also its uid. */
    public static <T> SingleOutputStreamOperator<Tuple2<Integer, byte[]>> add(
            DataStream<T> input, String name, TableAccess table, Step.Factory<T> step) {
        return input.transform(name, MESSAGES, new StepOperator<>(table, step)).uid(name);
    }

    /** Partitions a stream so that each message reaches the subtask that its address names. */
    public static DataStream<Tuple2<Integer, byte[]>> delivered(DataStream<Tuple2<Integer, byte[]>> messages) {
        return new DataStream<>(
                messages.getExecutionEnvironment(),
                new PartitionTransformation<>(messages.getTransformation(), new AddressPartitioner()));
    }
}
