package dev.silt.cli;

import com.github.luben.zstd.util.Native;
import dev.silt.columnar.expression.Expressions;
import dev.silt.table.model.Json;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.slf4j.LoggerFactory;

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
                PageHeader.class,
                DataPageHeaderV2.class
            }) {
                Class.forName(structure.getName());
            }
            LoggerFactory.getILoggerFactory();
            Json.write(Map.of("", 0L));
            // A record's equals and hashCode are generated when they are first called, which is slowest for the first.
            Expressions.column("a").equals(Expressions.column("b"));
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            // Ignored. If the command needs that library, it hits the same failure and reports it.
        }
    }
}
