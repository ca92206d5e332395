package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.DamagedDataException;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** A column chunk's offset index: the file position and the first row of each data page. */
final class PageLocations {
    private final List<PageLocation> pages;
    private final long[] firstRows;

    private PageLocations(List<PageLocation> pages, long rows) {
        this.pages = pages;
        firstRows = new long[pages.size() + 1];
        firstRows[pages.size()] = rows;
        for (int page = pages.size() - 1; page >= 0; page--) {
            firstRows[page] = pages.get(page).getFirst_row_index();
            DamagedDataException.check(firstRows[page] < firstRows[page + 1], "the page index is out of order");
        }
        DamagedDataException.check(firstRows[0] == 0, "the page index does not start at the first row");
    }

    static PageLocations parse(BufferedRange indexes, ColumnChunk chunk, long rows) {
        OffsetIndex index = new OffsetIndex();
        Thrift.read(
                index, indexes.part(chunk.getOffset_index_offset(), chunk.getOffset_index_length()), "the page index");
        return new PageLocations(index.getPage_locations(), rows);
    }

    int size() {
        return pages.size();
    }

    /** Returns the index of a page's first row. For {@code page == size()}, returns the number of rows. */
    long firstRow(int page) {
        return firstRows[page];
    }

    int pageOf(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found >= 0 ? found : -found - 2;
    }

    long start(int page) {
        return pages.get(page).getOffset();
    }

    long end(int page) {
        return start(page) + pages.get(page).getCompressed_page_size();
    }
}
