package dev.silt.table.engine;

import io.delta.kernel.utils.CloseableIterator;
import java.util.Iterator;

/** An iterator that holds no resource, as one of Kernel's. */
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
