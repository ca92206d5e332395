package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.EncodedChunk.DataPage;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds one leaf column's chunk in each row group, a {@link Stripe} at a time. Only one thread may use it at a time.
 *
 * <p>Sealing a chunk builds its dictionary page and bloom filter, so that its exact size is known. More stripes may
 * still be added afterwards.
 */
final class ChunkEncoder {
    private final LeafColumn column;
    private final ParquetOptions options;
    private final long tableBytes;
    private final Workers workers;
    private final PageCompression compression;
    private final List<DataPage> pages = new ArrayList<>();

    /** The hash table for chunks of several stripes. A chunk of one stripe borrows that of its {@link Scratch}. */
    private @Nullable Dictionary table;

    private @Nullable ChunkDictionary dictionary;
    private @Nullable BloomFilterBuilder bloomFilter;
    private @Nullable EncodedChunk sealed;
    private int rows;
    private long nullLists;
    private long pageBytes;
    private long lastNanos;
    private Mark beforeStripe = Mark.START;

    /** The compressed and the plain size of the dictionary and the bloom filter when the chunk was last sealed. */
    private long sealedBytes;

    private long sealedPlainBytes;

    /** The chunk's state before a stripe, to which {@link #dropLastStripe} rolls back. */
    private record Mark(int pages, int rows, long nullLists, long pageBytes, int entries) {
        static final Mark START = new Mark(0, 0, 0, 0, 0);
    }

    ChunkEncoder(LeafColumn column, ParquetOptions options, long tableBytes, Workers workers) {
        this.column = column;
        this.options = options;
        this.tableBytes = tableBytes;
        this.workers = workers;
        this.compression = new PageCompression(options);
    }

    /** Estimates the relative cost of encoding a stripe: the last one's time, or at first the data's size. */
    long costOf(Stripe stripe) {
        List<Slice> slices = stripe.rows().slices();
        return lastNanos > 0 || slices.isEmpty()
                ? lastNanos
                : column.in(slices.get(0)).bytes();
    }

    ChunkEncoder add(Stripe stripe) {
        long started = System.nanoTime();
        try (Scratch scratch = Scratch.borrow(stripe.rows().rows())) {
            ChunkDictionary open = dictionary == null ? startChunk(stripe, scratch) : dictionary;
            beforeStripe = new Mark(pages.size(), rows, nullLists, pageBytes, open.usedEntries());
            sealed = null;
            for (DataPage page : new StripeEncoder(column, options, open, bloomFilter, compression, workers, scratch)
                    .encode(stripe, rows)) {
                pages.add(page);
                pageBytes += page.fileBytes();
            }
            rows += stripe.rows().rows();
            nullLists +=
                    column.maxRepetition() == 0 ? 0 : nullLists(stripe.rows().slices());
            if (stripe.seals()) {
                seal(open, scratch);
            }
            if (open.table() != table) {
                // The borrowed hash table returns to the pool with the scratch buffers, so no reference may remain.
                dictionary = null;
            }
        }
        lastNanos = System.nanoTime() - started;
        return this;
    }

    /** The most that the chunk would add to a file. It is exact while the chunk is sealed. */
    long storedBytes() {
        long unsealed = sealed == null ? Math.max(0, plainBytes() - sealedPlainBytes) : 0;
        return pages.isEmpty()
                ? 0
                : EncodedChunk.footerBytes(column, pages.get(0)) + pageBytes + sealedBytes + unsealed;
    }

    long heldBytes() {
        return pageBytes
                + (table == null ? 0 : table.heapBytes())
                + (bloomFilter == null ? 0 : bloomFilter.heapBytes());
    }

    void seal() {
        if (sealed == null && dictionary != null) {
            try (Scratch scratch = Scratch.borrow(rows)) {
                seal(dictionary, scratch);
            }
        }
    }

    /** Rolls back the last stripe. The bloom filter keeps its values, which only adds false positives. */
    void dropLastStripe() {
        if (beforeStripe.rows() == 0 || dictionary == null) {
            clear();
            return;
        }
        pages.subList(beforeStripe.pages(), pages.size()).clear();
        rows = beforeStripe.rows();
        nullLists = beforeStripe.nullLists();
        pageBytes = beforeStripe.pageBytes();
        dictionary.endAt(beforeStripe.entries());
        sealed = null;
        sealedBytes = 0;
        sealedPlainBytes = 0;
    }

    /** Hands over the sealed chunk, and starts the next. */
    EncodedChunk finish() {
        EncodedChunk chunk = Objects.requireNonNull(sealed);
        clear();
        return chunk;
    }

    /** Frees the hash table. No chunk may be open. */
    void release() {
        table = null;
    }

    private ChunkDictionary startChunk(Stripe stripe, Scratch scratch) {
        Dictionary used;
        if (stripe.endsGroup()) {
            used = scratch.dictionary(column.type());
        } else {
            table = table == null ? Dictionary.of(column.type()) : table;
            table.clear();
            used = table;
        }
        bloomFilter = options.bloomFilters().isEmpty() ? null : BloomFilterBuilder.ifWanted(column, options);
        dictionary = new ChunkDictionary(column, options, used, tableBytes);
        return dictionary;
    }

    private void seal(ChunkDictionary open, Scratch scratch) {
        Page entries = open.page(compression, scratch);
        byte[] filter = bloomFilter == null ? null : bloomFilter.build();
        sealedBytes = (entries == null ? 0L : entries.storedBytes()) + (filter == null ? 0 : filter.length);
        sealedPlainBytes = plainBytes();
        sealed = new EncodedChunk(column, entries, List.copyOf(pages), filter, nullLists);
    }

    private long plainBytes() {
        return (dictionary == null ? 0 : dictionary.plainBytes()) + (bloomFilter == null ? 0 : bloomFilter.mostBytes());
    }

    private void clear() {
        pages.clear();
        dictionary = null;
        bloomFilter = null;
        sealed = null;
        rows = 0;
        nullLists = 0;
        pageBytes = 0;
        sealedBytes = 0;
        sealedPlainBytes = 0;
    }

    /**
     * Counts the rows whose outermost list is null. The levels' null count cannot serve, since it includes empty lists.
     */
    private long nullLists(List<Slice> slices) {
        long count = 0;
        for (Slice slice : slices) {
            Slice list = slice;
            for (int i = 0; !column.steps().get(i).repeated(); i++) {
                list = list.field(column.steps().get(i).field());
            }
            long[] validity = list.vector().validity();
            count += validity == null ? 0 : list.size() - Bits.count(validity, list.from(), list.to());
        }
        return count;
    }
}
