package dev.silt.table.engine;

import io.delta.kernel.utils.CloseableIterator;
import java.util.Iterator;

/** Adapts an iterator that needs no closing to Kernel's {@link CloseableIterator}. */
record PlainIterator<T>(Iterator<T> items) implements CloseableIterator<T> {
    @Override
    public boolean hasNext() {
        return items.hasNext();
    }

    @Override
    public T next() {
        return items.next();
    }

    @Override
    public void close() {}
}
