package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Limits;
import dev.silt.columnar.memory.BytePool;
import dev.silt.columnar.memory.SpillFile;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.PageBytes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the pages of one column chunk. It fetches the file one window at a time, so memory use does not depend
 * on the chunk's size.
 */
final class ChunkPages {
    private static final int USUAL_HEADER_BYTES = 256;
    private static final int SAFE_PAGE_BYTES = 1 << 20;

    private static final byte[] NONE = {};

    private final ParquetFile file;
    private final ColumnMetaData chunk;
    private final long end;
    private final int windowBytes;
    private final long heldPageBytes;
    private final Path spillFolder;
    private final List<Page> ahead = new ArrayList<>();
    private BufferedRange window;
    private long position;
    private long prefetchEnd;
    private byte[] windowBuffer = NONE;
    private byte[] pageBuffer = NONE;
    private @Nullable AutoCloseable stream;
    private @Nullable SpillFile spillFile;

    /** Earlier window buffers, kept while they may still hold pages that {@link #peek} has returned. */
    private final List<byte[]> passedWindows = new ArrayList<>();

    /**
     * Creates the iterator without reading from the file.
     *
     * @param window bytes of the file that have already been fetched
     * @param heldPageBytes the size above which a page is streamed
     */
    ChunkPages(
            ParquetFile file,
            ColumnMetaData chunk,
            BufferedRange window,
            int windowBytes,
            long heldPageBytes,
            Path spillFolder) {
        this.heldPageBytes = heldPageBytes;
        this.spillFolder = spillFolder;
        this.file = file;
        this.chunk = chunk;
        this.window = window;
        this.windowBytes = windowBytes;
        position = start(chunk);
        end = position + chunk.getTotal_compressed_size();
        prefetchEnd = end;
    }

    static long start(ColumnMetaData chunk) {
        // Some writers give 0 for an offset that they do not have.
        long dictionary = chunk.getDictionary_page_offset();
        long data = chunk.getData_page_offset();
        return dictionary > 0 && (dictionary < data || data <= 0) ? dictionary : data;
    }

    /** Whether the chunk is large enough to have a page that is streamed. */
    boolean mayStream() {
        return chunk.getTotal_uncompressed_size() > heldPageBytes;
    }

    /** Creates the spill file for a streamed dictionary. It stays open until {@link #finish}. */
    SpillFile spillFile() {
        spillFile = new SpillFile(spillFolder);
        file.attach(spillFile);
        return spillFile;
    }

    /** Continues from the page at this file offset. */
    void seek(long offset) {
        DamagedDataException.check(offset >= start(chunk) && offset < end, "the page index points outside its column");
        ahead.clear();
        position = offset;
    }

    /** Stops prefetching at this file offset. Bytes beyond it are still read when a page needs them. */
    void prefetchUntil(long offset) {
        prefetchEnd = Math.min(offset, end);
    }

    /** Returns an upcoming page without consuming it, 0 being the next, or null if the chunk ends first. */
    @Nullable
    Page peek(int index) {
        while (ahead.size() <= index && position < end) {
            PageHeader header = readHeader();
            int length = header.getCompressed_page_size();
            int size = header.getUncompressed_page_size();
            DamagedDataException.check(length >= 0 && length <= end - position, "a page outruns its column");
            DamagedDataException.check(
                    size >= 0 && size <= Math.max(SAFE_PAGE_BYTES, chunk.getTotal_uncompressed_size()),
                    "a page is larger than its column");

            if (header.getType() != PageType.INDEX_PAGE) {
                boolean streamed = Math.max(size, length) > heldPageBytes;
                ahead.add(
                        new Page(header, streamed ? new BufferedRange(position, NONE, 0, 0) : fetch(length), streamed));
            }
            position += length;
        }
        return index < ahead.size() ? ahead.get(index) : null;
    }

    /** The next page, which must be decompressed before another is asked for. */
    @Nullable
    Page next() {
        return peek(0) == null ? null : ahead.remove(0);
    }

    /** Returns the page's uncompressed bytes, which are valid until the next call. */
    PageBytes decompress(Page page) {
        closeStream();
        if (page.isStreamed()) {
            return page.stream(chunk.getCodec(), file, opened -> {
                stream = opened;
                file.attach(opened);
            });
        }
        int needed = page.size() + PageBytes.PADDING;
        if (pageBuffer.length < needed) {
            BytePool.give(pageBuffer);
            pageBuffer = BytePool.take(needed);
        }
        return page.decompress(chunk.getCodec(), pageBuffer);
    }

    /** Returns the buffers to the pool and closes any stream or spill file. All pages become invalid. */
    void finish() {
        closeStream();
        if (spillFile != null) {
            file.detach(spillFile);
        }
        ahead.clear();
        window = BufferedRange.EMPTY;
        position = end;
        passedWindows.forEach(BytePool::give);
        passedWindows.clear();
        BytePool.give(windowBuffer);
        BytePool.give(pageBuffer);
        windowBuffer = NONE;
        pageBuffer = NONE;
    }

    private void closeStream() {
        if (stream != null) {
            file.detach(stream);
            stream = null;
        }
    }

    // A page header does not state its own length, and old writers put statistics of any size in it. So parsing is
    // retried with more bytes until it succeeds.
    private PageHeader readHeader() {
        long most = Math.min(end - position, 2L * Limits.VALUE_BYTES);
        for (long tried = USUAL_HEADER_BYTES; ; tried *= 16) {
            PageHeader header = new PageHeader();
            try {
                position += Thrift.read(header, fetch((int) Math.min(tried, most)), "a page header");
                return header;
            } catch (DamagedDataException e) {
                if (tried >= Math.min(most, 16 * SAFE_PAGE_BYTES)) {
                    throw e;
                }
            }
        }
    }

    /** Returns a buffer for the next window: the current one, unless it is too small or still holds peeked pages. */
    private byte[] windowBuffer(int size) {
        passedWindows.removeIf(this::giveIfUnused);
        if (windowBuffer.length < size || holdsPageAhead(windowBuffer)) {
            passedWindows.add(windowBuffer);
            windowBuffer = BytePool.take(size);
        }
        return windowBuffer;
    }

    private boolean giveIfUnused(byte[] buffer) {
        boolean unused = !holdsPageAhead(buffer);
        if (unused) {
            BytePool.give(buffer);
        }
        return unused;
    }

    private boolean holdsPageAhead(byte[] buffer) {
        for (Page page : ahead) {
            if (page.body().data() == buffer) {
                return true;
            }
        }
        return false;
    }

    private BufferedRange fetch(int length) {
        if (!window.holds(position, length)) {
            long count = Math.max(length, Math.min((long) length + windowBytes, prefetchEnd - position))
                    + USUAL_HEADER_BYTES;
            window = file.read(position, Math.min(count, end - position), window, this::windowBuffer);
        }
        return window.part(position, length);
    }
}
