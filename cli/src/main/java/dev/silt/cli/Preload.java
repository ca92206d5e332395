package dev.silt.cli;

import com.github.luben.zstd.util.Native;
import java.util.UUID;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** Sets up, on a second thread while the first reads the options, the libraries that nearly every command needs. */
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
            // The command meets the same failure if it needs that library, and reports it.
        }
    }
}
