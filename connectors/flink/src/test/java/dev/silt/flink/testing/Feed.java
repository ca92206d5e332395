package dev.silt.flink.testing;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A replayable source of events that sends only as many as the test allows, and lets checkpoints pass meanwhile. */
public final class Feed {
    /** Each feed has its own, since the reader of a stopped job goes on waiting and would take from the next. */
    private static volatile AtomicLong allowed = new AtomicLong();

    private Feed() {}

    /** The events with ids under {@code count}. None is allowed yet. */
    public static DataStream<Event> of(StreamExecutionEnvironment flink, long count) {
        allowed = new AtomicLong();
        DataGeneratorSource<Event> source = new DataGeneratorSource<>(
                Event::of,
                count,
                parallelism -> {
                    AtomicLong own = allowed;
                    return events -> permit(own);
                },
                TypeInformation.of(Event.class));
        return flink.fromSource(source, WatermarkStrategy.noWatermarks(), "feed")
                .uid("feed");
    }

    public static void allow(long events) {
        allowed.addAndGet(events);
    }

    public static void allowAll() {
        allowed.set(Long.MAX_VALUE);
    }

    private static CompletableFuture<Void> permit(AtomicLong own) {
        return own.getAndUpdate(left -> Math.max(0, left - 1)) > 0
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS))
                        .thenCompose(unused -> permit(own));
    }
}
