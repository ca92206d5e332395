package dev.silt.compaction.health;

import dev.silt.table.model.DataFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A reservoir sample of the files that stream past. Its seed is fixed, so the same files give the same sample. */
final class FileSample {
    private final int most;
    private final List<DataFile> newestFirst = new ArrayList<>();
    private final Random random = new Random(0);
    private long seen;

    FileSample(int most) {
        this.most = most;
    }

    void reset() {
        newestFirst.clear();
        random.setSeed(0);
        seen = 0;
    }

    /** Offers files to the sample, in the order in which a {@code FileSink} gets them. */
    void addAll(List<DataFile> files) {
        for (int i = files.size() - 1; i >= 0; i--) {
            if (++seen <= most) {
                newestFirst.add(files.get(i));
            } else {
                long place = random.nextLong(seen);
                if (place < most) {
                    newestFirst.set((int) place, files.get(i));
                }
            }
        }
    }

    /** Returns the sample. If it holds every file, they are ordered oldest first. */
    List<DataFile> files() {
        List<DataFile> files = new ArrayList<>(newestFirst);
        Collections.reverse(files);
        return files;
    }
}
