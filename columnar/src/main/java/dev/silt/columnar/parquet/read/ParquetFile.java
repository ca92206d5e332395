package dev.silt.columnar.parquet.read;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.FileSchema;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;

/** An open Parquet file and its footer. Safe to read from any number of threads. */
@Internal
public final class ParquetFile implements AutoCloseable {
    static final int WHOLE_FILE_BYTES = 1 << 20;
    private static final int TAIL_BYTES = 64 << 10;
    private static final int LOCAL_TAIL_BYTES = 16 << 10;
    private static final int TRAILER_BYTES = 8;

    private final InputFile input;
    private final ReadMetrics metrics;
    private final long length;
    private final FileMetaData footer;
    private final long rowCount;
    private final FileField root;
    private final BufferedRange tail;
    private final Set<AutoCloseable> attached = ConcurrentHashMap.newKeySet();

    private ParquetFile(InputFile input, ReadMetrics metrics) throws IOException {
        this.input = input;
        this.metrics = metrics;
        length = input.length();
        metrics.filesRead.increment();
        // One request usually fetches the whole footer. A small remote file is fetched whole.
        int tailLength = (int)
                Math.min(length, input.isLocal() ? LOCAL_TAIL_BYTES : length <= WHOLE_FILE_BYTES ? length : TAIL_BYTES);
        tail = fetch(length - tailLength, tailLength, BufferedRange.EMPTY, new byte[tailLength]);
        int footerLength = footerLength();
        footer = Thrift.readFooter(read(length - TRAILER_BYTES - footerLength, footerLength));
        root = FileSchema.parse(footer.getSchema());
        rowCount = checkRowGroups();
    }

    /** Reads the footer. The result owns {@code input}, which is closed on failure too. */
    public static ParquetFile open(InputFile input, ReadMetrics metrics) {
        try {
            return new ParquetFile(input, metrics);
        } catch (IOException e) {
            input.close();
            throw StorageException.of("read " + input.location(), e);
        } catch (RuntimeException e) {
            input.close();
            throw ReadErrors.located(e, input.location(), null);
        }
    }

    public static ParquetFile open(InputFile input) {
        return open(input, new ReadMetrics());
    }

    public String location() {
        return input.location();
    }

    /** The file's own columns as Delta types, all nullable. */
    public StructType schema() {
        return (StructType) deltaType(root, "");
    }

    public long rowCount() {
        return rowCount;
    }

    /**
     * Returns whether every row group's {@code sorting_columns} equal these keys, with columns named as in the file.
     */
    public boolean isSortedBy(List<SortKey> keys) {
        for (RowGroup group : footer.getRow_groups()) {
            List<SortKey> stated = new ArrayList<>();
            for (int i = 0; i < group.getSorting_columnsSize(); i++) {
                SortingColumn key = group.getSorting_columns().get(i);
                if (key.getColumn_idx() < 0 || key.getColumn_idx() >= group.getColumnsSize()) {
                    return false;
                }
                List<String> names = group.getColumns()
                        .get(key.getColumn_idx())
                        .getMeta_data()
                        .getPath_in_schema();
                stated.add(new SortKey(new ColumnPath(names), key.isDescending(), key.isNulls_first()));
            }
            if (!stated.equals(keys)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        try {
            attached.forEach(this::detach);
        } finally {
            input.close();
        }
    }

    /** Registers a decompressor or spill file to be closed with this file, in case its reader stops early. */
    void attach(AutoCloseable resource) {
        attached.add(resource);
    }

    /** Closes and unregisters a resource that was passed to {@link #attach}. */
    void detach(AutoCloseable resource) {
        try {
            if (attached.remove(resource)) {
                resource.close();
            }
        } catch (Exception e) {
            throw new StorageException("Could not free the buffers of " + location() + ".", e, false);
        }
    }

    boolean isLocal() {
        return input.isLocal();
    }

    boolean isHeldWhole() {
        return tail.length() == length;
    }

    /** The schema as the footer lists it, depth first. */
    public List<SchemaElement> elements() {
        return footer().getSchema();
    }

    FileMetaData footer() {
        return footer;
    }

    FileField root() {
        return root;
    }

    ReadMetrics metrics() {
        return metrics;
    }

    BufferedRange read(long position, long count) {
        return read(position, count, BufferedRange.EMPTY);
    }

    /** Reads a range, taking its first bytes from {@code known} if they are there. */
    BufferedRange read(long position, long count, BufferedRange known) {
        return read(position, count, known, byte[]::new);
    }

    /**
     * Reads a range into an array from {@code buffers}, which must return one of at least the requested size. It may
     * return the array of {@code known}.
     */
    BufferedRange read(long position, long count, BufferedRange known, IntFunction<byte[]> buffers) {
        DamagedDataException.check(
                contains(position, count) && count < Integer.MAX_VALUE - 8, "an offset is outside the file");
        return tail.holds(position, count)
                ? tail.part(position, (int) count)
                : fetch(position, (int) count, known, buffers.apply((int) count));
    }

    boolean contains(long position, long count) {
        return position >= 0 && count >= 0 && count <= length - position;
    }

    private BufferedRange fetch(long position, int count, BufferedRange known, byte[] data) {
        int kept = 0;
        if (known.holds(position, 1)) {
            kept = (int) Math.min(count, known.end() - position);
            System.arraycopy(known.data(), known.part(position, kept).offset(), data, 0, kept);
        }
        try {
            if (kept < count) {
                input.read(position + kept, data, kept, count - kept);
            }
        } catch (IOException e) {
            throw StorageException.of("read " + location(), e);
        }
        metrics.bytesRead.add(count - kept);
        return new BufferedRange(position, data, 0, count);
    }

    private int footerLength() {
        int end = tail.length();
        String magic = end < TRAILER_BYTES + 4 ? "" : new String(tail.data(), end - 4, 4, StandardCharsets.US_ASCII);
        if (magic.equals("PARE")) {
            throw encrypted();
        }
        if (!magic.equals("PAR1")) {
            throw new BadInputException("Could not read " + location()
                    + ": it does not end with a Parquet footer, so it is cut short or is not a Parquet file.");
        }
        return new PageBytes(tail.data(), end - TRAILER_BYTES, end).readInt();
    }

    /** Validates the row groups against the schema, and returns their total number of rows. */
    private long checkRowGroups() {
        long allRows = 0;
        List<FileField> leaves = root.leaves();
        for (RowGroup group : footer.getRow_groups()) {
            long rows = group.getNum_rows();
            DamagedDataException.check(
                    rows >= 0 && group.getColumnsSize() == leaves.size(), "a row group does not fit the schema");
            for (FileField leaf : leaves) {
                ColumnChunk chunk = group.getColumns().get(leaf.column());
                if (chunk.isSetCrypto_metadata()) {
                    throw encrypted();
                }
                DamagedDataException.check(chunk.isSetMeta_data(), "a column chunk has no metadata");
                long values = chunk.getMeta_data().getNum_values();
                DamagedDataException.check(
                        leaf.repetition() == 0 ? values == rows : values >= rows,
                        "a row group and its columns disagree on the number of rows");
            }
            allRows += rows;
        }
        return allRows;
    }

    private DataType deltaType(FileField field, String path) {
        List<FileField> children = field.children();
        return switch (field.shape()) {
            case PRIMITIVE -> storedType(field, path).type();
            case LIST -> new ArrayType(deltaType(children.get(0), path), true);
            case MAP -> {
                List<FileField> entry = children.get(0).children();
                yield new MapType(deltaType(entry.get(0), path), deltaType(entry.get(1), path), true);
            }
            case STRUCT -> {
                if (field.isVariant()) {
                    yield VariantType.VARIANT;
                }
                List<StructField> fields = new ArrayList<>();
                for (FileField child : children) {
                    String childPath = path.isEmpty() ? child.name() : path + "." + child.name();
                    fields.add(new StructField(child.name(), deltaType(child, childPath), true));
                }
                yield new StructType(fields);
            }
        };
    }

    StoredType storedType(FileField leaf, String path) {
        try {
            return StoredType.of(leaf.element());
        } catch (RuntimeException e) {
            throw ReadErrors.located(e, location(), path);
        }
    }

    private static UnsupportedFeatureException encrypted() {
        return new UnsupportedFeatureException("Silt does not read encrypted Parquet files");
    }
}
