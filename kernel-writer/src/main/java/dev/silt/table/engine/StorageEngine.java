package dev.silt.table.engine;

import dev.silt.columnar.task.Resources;
import io.delta.kernel.defaults.engine.DefaultExpressionHandler;
import io.delta.kernel.defaults.engine.DefaultFileSystemClient;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.ExpressionHandler;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import java.util.function.Function;
import java.util.function.Supplier;

/** Kernel's default handlers for expressions, JSON and files, with Silt's for Parquet. Safe for many threads. */
public class StorageEngine implements Engine {
    private final StorageFileIO files;
    private final ParquetFiles parquet;

    /**
     * Creates an engine without contacting any store.
     *
     * @param stores resolves a path from Kernel to a storage and a path within it
     * @param resources is called for each read or write of Parquet files, and its result is closed
     */
    public StorageEngine(Function<String, StoredPath> stores, Supplier<Resources> resources) {
        this.files = new StorageFileIO(stores);
        this.parquet = new ParquetFiles(stores, resources);
    }

    @Override
    public ExpressionHandler getExpressionHandler() {
        return new DefaultExpressionHandler();
    }

    @Override
    public JsonHandler getJsonHandler() {
        return new DefaultJsonHandler(files);
    }

    @Override
    public FileSystemClient getFileSystemClient() {
        return new DefaultFileSystemClient(files);
    }

    @Override
    public ParquetHandler getParquetHandler() {
        return parquet;
    }

    /** The file access that the default handlers use, for a subclass that replaces one of them. */
    protected final FileIO files() {
        return files;
    }
}
