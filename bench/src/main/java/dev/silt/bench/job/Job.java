package dev.silt.bench.job;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** A piece of work that several engines can do. */
public record Job(String name, Group group, Predicate<Shape> shapes, Set<Engine> engines, Body body) {
    /** Jobs that are timed in the same way, and share a table in the report. */
    public enum Group {
        /** The {@code silt} command, from its start to its exit. */
        FIRST_RUN,
        /** The library, the first time that a JVM calls it. */
        LIBRARY,
        /** The library, after untimed runs. */
        WARM,
        /** One run on far more rows than the heap holds. */
        SOAK;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Times the work, checks what it wrote, and throws if that is wrong. */
    @FunctionalInterface
    interface Body {
        List<Result> run(Trial trial) throws IOException;
    }

    /** Whether it is run for this shape and engine. */
    public boolean appliesTo(Shape shape, Engine engine) {
        return shapes.test(shape) && engines.contains(engine);
    }

    public List<Result> run(Trial trial) throws IOException {
        return body.run(trial);
    }

    @Override
    public String toString() {
        return name;
    }
}
