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
    private static final AtomicLong ALLOWED = new AtomicLong();

    private Feed() {}

    /** The events with ids under {@code count}. None is allowed yet. */
    public static DataStream<Event> of(StreamExecutionEnvironment flink, long count) {
        ALLOWED.set(0);
        DataGeneratorSource<Event> source = new DataGeneratorSource<>(
                Event::of, count, parallelism -> events -> permit(), TypeInformation.of(Event.class));
        return flink.fromSource(source, WatermarkStrategy.noWatermarks(), "feed")
                .uid("feed");
    }

    public static void allow(long events) {
        ALLOWED.addAndGet(events);
    }

    public static void allowAll() {
        ALLOWED.set(Long.MAX_VALUE);
    }

    private static CompletableFuture<Void> permit() {
        return ALLOWED.getAndUpdate(left -> Math.max(0, left - 1)) > 0
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS))
                        .thenCompose(unused -> permit());
    }
}
