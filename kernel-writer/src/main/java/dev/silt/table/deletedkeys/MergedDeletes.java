package dev.silt.table.deletedkeys;

import dev.silt.columnar.task.Workers;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

/** Merges several key files in hash order. For each key it keeps the unexpired delete with the highest sequence. */
final class MergedDeletes implements Iterator<KeyEvent> {
    private final PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::delete, KeyEvent.BY_HASH));
    private final long cutoff;
    private final Workers workers;

    private record Head(KeyEvent delete, KeyFileReader rest) {}

    MergedDeletes(List<KeyFileReader> files, long cutoff, Workers workers) {
        this.cutoff = cutoff;
        this.workers = workers;
        files.forEach(this::advance);
    }

    @Override
    public boolean hasNext() {
        return !heads.isEmpty();
    }

    @Override
    public KeyEvent next() {
        workers.checkCancelled();
        KeyEvent highest = take();
        while (hasNext() && KeyEvent.BY_HASH.compare(heads.element().delete, highest) == 0) {
            KeyEvent other = take();
            highest = other.isAfter(highest.sequence()) ? other : highest;
        }
        return highest;
    }

    private KeyEvent take() {
        Head head = heads.remove();
        advance(head.rest);
        return head.delete;
    }

    private void advance(KeyFileReader file) {
        for (KeyEvent delete; (delete = file.next()) != null; ) {
            if (delete.tag() > cutoff) {
                heads.add(new Head(delete, file));
                return;
            }
        }
    }
}
