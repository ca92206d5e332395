package dev.silt.table.metrics;

import dev.silt.columnar.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** A context's metrics listeners. Callers check {@link #any} first, so that no report is built if there are none. */
@Internal
public final class Listeners {
    public static final Listeners NONE = new Listeners(List.of());

    private final List<MetricsListener> all;

    private Listeners(List<MetricsListener> all) {
        this.all = all;
    }

    public Listeners with(MetricsListener listener) {
        List<MetricsListener> more = new ArrayList<>(all);
        more.add(listener);
        return new Listeners(List.copyOf(more));
    }

    public boolean any() {
        return !all.isEmpty();
    }

    /** Calls each listener. Exceptions are only logged, since a caller might mistake one for a failed commit. */
    public void tell(Consumer<MetricsListener> call) {
        for (MetricsListener listener : all) {
            try {
                call.accept(listener);
            } catch (Throwable failure) {
                LoggerFactory.getLogger(MetricsListener.class)
                        .warn(
                                "The metrics listener {} failed.",
                                listener.getClass().getName(),
                                failure);
            }
        }
    }
}
