package dev.silt.bench.job;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** A piece of work that several engines can do. */
public record Job(String name, Set<Shape> shapes, Set<Engine> engines, Body body) {
    /** Times the work, checks what it wrote, and throws if that is wrong. */
    @FunctionalInterface
    interface Body {
        List<Result> run(Trial trial) throws IOException;
    }

    public List<Result> run(Trial trial) throws IOException {
        return body.run(trial);
    }

    @Override
    public String toString() {
        return name;
    }
}
