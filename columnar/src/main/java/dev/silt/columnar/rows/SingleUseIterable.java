package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An iterable that can be iterated only once. Without the check, a second write of the same input would silently commit
 * only the rows that the first one had not read.
 */
public final class SingleUseIterable<T> implements Iterable<T> {
    private final Iterator<T> iterator;
    private final AtomicBoolean used = new AtomicBoolean();

    public SingleUseIterable(Iterator<T> iterator) {
        this.iterator = iterator;
    }

    @Override
    public Iterator<T> iterator() {
        if (used.getAndSet(true)) {
            throw new InvalidCallException(
                    "The rows come from a stream or iterator that an earlier write has read. Start a new write with a new one.");
        }
        return iterator;
    }
}
