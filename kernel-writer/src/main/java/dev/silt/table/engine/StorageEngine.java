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
     * Makes no request.
     *
     * @param stores finds the file that Kernel means by a path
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

    /** The files under the default handlers, for a subclass that changes one of those. */
    protected final FileIO files() {
        return files;
    }
}
