package dev.silt.table.write;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.task.Workers;
import dev.silt.table.model.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Writes ordered rows into the files of one partition. Closing it before {@link #finish} deletes them. */
public final class PartitionWriter implements AutoCloseable {
    private final FileFactory factory;
    private final Map<String, @Nullable String> partitionValues;
    private final ParquetWriter writer;
    private final List<String> paths = new ArrayList<>();
    private boolean finished;

    PartitionWriter(FileFactory factory, Map<String, @Nullable String> partitionValues, long memory, Workers workers) {
        this.factory = factory;
        this.partitionValues = partitionValues;
        this.writer = new ParquetWriter(
                factory.schema, factory.parquet, factory.spec.targetFileSize(), memory, workers, this::newFile);
        writer.summariseWith(factory.statistics::indexed);
    }

    /** The writer for the rows, which are structs that start with the spec's data columns. */
    public ParquetWriter rows() {
        return writer;
    }

    /** Waits until the files are durable, and hands them to the caller in the order of their rows. */
    public List<DataFile> finish() {
        List<DataFile> files = new ArrayList<>();
        for (WrittenFile file : writer.finish()) {
            files.add(DataFile.of(
                    paths.get(files.size()),
                    partitionValues,
                    file.bytes(),
                    System.currentTimeMillis(),
                    factory.statistics.json(file)));
        }
        finished = true;
        return files;
    }

    @Override
    public void close() {
        try {
            writer.close();
        } finally {
            if (!finished && !paths.isEmpty()) {
                FileFactory.discard(factory.storage, paths);
            }
        }
    }

    private OutputFile newFile() {
        CompressionCodec codec = factory.parquet.codec();
        String extension =
                codec == CompressionCodec.UNCOMPRESSED ? "" : "." + codec.name().toLowerCase(Locale.ROOT);
        String path = factory.newFolder(partitionValues) + "silt-" + UUID.randomUUID() + extension + ".parquet";
        paths.add(path);
        try {
            return factory.storage.create(path);
        } catch (IOException e) {
            throw StorageException.of("create " + factory.storage.location(path), e);
        }
    }
}
