package dev.silt.cli;

import com.github.luben.zstd.util.Native;
import java.util.UUID;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** Loads ZSTD and Parquet's classes on a second thread while the main one parses options, which shortens start-up. */
final class Preload implements Runnable {
    static void start() {
        Thread thread = new Thread(new Preload(), "silt-preload");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    @SuppressWarnings("ReturnValueIgnored") // The calls are made for what they load.
    public void run() {
        try {
            Native.load();
            // The first UUID seeds the random number generator.
            UUID.randomUUID();
            for (Class<?> structure : new Class<?>[] {
                FileMetaData.class,
                SchemaElement.class,
                RowGroup.class,
                ColumnChunk.class,
                ColumnMetaData.class,
                PageHeader.class
            }) {
                Class.forName(structure.getName());
            }
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            // Ignored. If the command needs that library, it hits the same failure and reports it.
        }
    }
}
