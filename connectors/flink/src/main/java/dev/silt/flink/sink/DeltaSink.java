package dev.silt.flink.sink;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.flink.runtime.Steps;
import dev.silt.flink.runtime.TableAccess;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableState;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.WithBoundedness;

/**
 * A Flink sink that appends a stream to an existing table. An element is a Flink {@code Row}, any row that
 * {@code DeltaTable.append} takes, or an {@code Input} of many rows. Parallel writers make the files. One committer
 * commits them for each checkpoint that has rows, or at the end of a job without checkpoints.
 *
 * <p>Every row is stored exactly once, through failures, restores and rescaling. Where that is impossible, as after a
 * restore from a savepoint that is older than the sink's last commit, the job fails and says why.
 *
 * <p>Other writers may use the table meanwhile, since the commits are blind appends. If the schema changes, files that
 * wait for their commit are rewritten to fit. The job fails if their rows cannot fit, or if the table is replaced.
 */
public final class DeltaSink {
    private final DeltaTable table;
    private final String name;
    private int writersPerPartition;
    private int parallelism = ExecutionConfig.PARALLELISM_DEFAULT;

    private DeltaSink(DeltaTable table, String name) {
        this.table = table;
        this.name = name;
    }

    /**
     * Starts a sink. Its tasks open the table by its location or catalog name, with its context's storage options.
     *
     * @param name identifies the sink's state in a savepoint, so it must be unique in the job and stay the same across
     *     upgrades
     */
    public static DeltaSink of(DeltaTable table, String name) {
        return new DeltaSink(table, name);
    }

    /**
     * Sends all rows of a table partition to one writer, so that a commit adds one file to it and not one for each
     * writer. By default rows are not shuffled.
     */
    public DeltaSink shuffleByPartition() {
        return shuffleByPartition(1);
    }

    /**
     * As {@link #shuffleByPartition()}, but spreads each partition over this many writers. Use it if a partition gets
     * more rows than one writer can store.
     *
     * @throws InvalidCallException if the number is less than 1
     */
    public DeltaSink shuffleByPartition(int writers) {
        writersPerPartition = positive(writers, "writers for each partition");
        return this;
    }

    /**
     * Sets the number of writers. The default is the job's parallelism.
     *
     * @throws InvalidCallException if the number is less than 1
     */
    public DeltaSink parallelism(int writers) {
        parallelism = positive(writers, "writers");
        return this;
    }

    /**
     * Adds the sink to the stream's job. Nothing is written until the job runs. An unbounded job must have
     * checkpointing on, or it fails when it starts.
     *
     * @throws InvalidCallException if a shuffle was asked for and the table has no partition columns, or if the table's
     *     credential source is not serializable
     * @throws UnsupportedFeatureException if Silt cannot write the table
     */
    public <T> void append(DataStream<T> rows) {
        TableState state = Internals.log(table).latest();
        state.checkWritable();
        if (writersPerPartition > 0 && state.metadata().partitionColumns().isEmpty()) {
            throw new InvalidCallException(table.location() + " has no partition columns to shuffle by.");
        }
        TableAccess access = TableAccess.of(table);
        SingleOutputStreamOperator<Tuple2<Integer, byte[]>> files =
                writersPerPartition == 0 ? written(rows, access) : shuffledAndWritten(rows, access);
        if (parallelism > 0) {
            files.setParallelism(parallelism);
        }
        Steps.delivered(files)
                .transform(name + " committer", Types.VOID, new CommitOperator(access, name, isBounded(rows)))
                .uid(name + " committer")
                .forceNonParallel();
    }

    private <T> SingleOutputStreamOperator<Tuple2<Integer, byte[]>> written(DataStream<T> rows, TableAccess access) {
        Elements<T> elements = new Elements<>(rows);
        return Steps.add(
                UncopiedType.of(rows),
                name + " writer",
                access,
                (opened, resources, out) -> new Batcher<>(
                        elements, Internals.log(opened), resources, new Stager(Internals.log(opened), resources, out)));
    }

    private <T> SingleOutputStreamOperator<Tuple2<Integer, byte[]>> shuffledAndWritten(
            DataStream<T> rows, TableAccess access) {
        Elements<T> elements = new Elements<>(rows);
        int spread = writersPerPartition;
        SingleOutputStreamOperator<Tuple2<Integer, byte[]>> blocks = Steps.add(
                UncopiedType.of(rows),
                name + " shuffle",
                access,
                (opened, resources, out) ->
                        new Batcher<>(elements, Internals.log(opened), resources, new ShuffleSender(spread, out)));
        // The same parallelism as the input lets Flink chain this operator, so rows cross the network only as column
        // blocks.
        blocks.getTransformation()
                .setParallelism(rows.getParallelism(), rows.getTransformation().isParallelismConfigured());
        return Steps.add(
                Steps.delivered(blocks),
                name + " writer",
                access,
                (opened, resources, out) -> new ShuffleReceiver(new Stager(Internals.log(opened), resources, out)));
    }

    private static boolean isBounded(DataStream<?> rows) {
        return rows.getTransformation().getTransitivePredecessors().stream()
                .noneMatch(step ->
                        step instanceof WithBoundedness source && source.getBoundedness() != Boundedness.BOUNDED);
    }

    private static int positive(int count, String what) {
        if (count < 1) {
            throw new InvalidCallException("The number of " + what + " must be at least 1, not " + count + ".");
        }
        return count;
    }
}
