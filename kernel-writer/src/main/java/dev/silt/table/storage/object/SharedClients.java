package dev.silt.table.storage.object;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * A small LRU cache that lets tables with the same settings share an expensive client. It is bounded because settings
 * that hold a renewed token keep changing. Evicted clients are not closed, since an open table may still use them.
 */
public final class SharedClients<K, V> {
    private static final int MOST_KEPT = 16;

    private final Map<K, V> kept = new LinkedHashMap<>(MOST_KEPT, 0.75f, true);
    private final Function<K, V> factory;

    /** The factory is called for settings that have no client yet. */
    public SharedClients(Function<K, V> factory) {
        this.factory = factory;
    }

    /** The client for these settings. */
    public synchronized V get(K settings) {
        V client = kept.computeIfAbsent(settings, factory);
        if (kept.size() > MOST_KEPT) {
            kept.remove(kept.keySet().iterator().next());
        }
        return client;
    }
}
