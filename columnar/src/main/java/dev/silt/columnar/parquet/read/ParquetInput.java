package dev.silt.columnar.parquet.read;

import dev.silt.columnar.InputContext;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.files.FileOrigin;
import dev.silt.columnar.files.InputFiles;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An input that reads local Parquet files, so that their rows can be written to a table.
 *
 * <p>The files' columns are merged by name, ignoring case, and a column that a file lacks is null or takes the table's
 * default. Hive-style folders such as {@code year=2024} in the paths become columns too. If files disagree on a
 * column's type, each is converted to the table's type, or to the widest of them if the table does not have the column.
 *
 * <p>Instances are immutable. Errors in the files are thrown by the write that reads them:
 * {@link dev.silt.columnar.BadInputException} if a file is damaged or is not Parquet, or if the files' types cannot be
 * merged; {@link dev.silt.columnar.UnsupportedFeatureException} if a file is encrypted, or uses a codec or type that
 * Silt does not read; and {@link StorageException} if a file cannot be read from disk.
 */
public final class ParquetInput implements Input {
    private final List<Path> paths;
    private final boolean partitionFolders;

    private ParquetInput(List<Path> paths, boolean partitionFolders) {
        this.paths = List.copyOf(paths);
        this.partitionFolders = partitionFolders;
    }

    /**
     * Creates an input from files, folders of files, or globs such as {@code sales/2024-*.parquet}. Nothing is read
     * until the write runs.
     */
    public static ParquetInput of(List<Path> paths) {
        return new ParquetInput(paths, true);
    }

    /**
     * Returns a copy of this input that does or does not turn folders such as {@code year=2024} into columns. The
     * default is true.
     */
    public ParquetInput partitionFolders(boolean asColumns) {
        return new ParquetInput(paths, asColumns);
    }

    @Override
    public BatchSource open(@Nullable StructType target, InputContext context) {
        InputFiles files = InputFiles.find(paths);
        InputColumn columns = new InputColumn(target);
        Set<String> lostIndexes = new HashSet<>();
        long rows = 0;
        for (Path path : files.paths()) {
            try (ParquetFile file = openFile(path)) {
                InputFields fields = new InputFields(file);
                columns.add(file.root(), fields);
                PandasIndex index = fields.index();
                if (index != null && index.covers(file.rowCount())) {
                    columns.addIndex(index.name(), file.location());
                } else if (index != null && lostIndexes.add(index.name())) {
                    LoggerFactory.getLogger(ParquetInput.class)
                            .warn(
                                    "{} has no values for the pandas index \"{}\", since pandas stored only the range of"
                                            + " the whole frame. To keep them, write the files again after reset_index().",
                                    path,
                                    index.name());
                }
                rows += file.rowCount();
            }
        }
        StructType schema = (StructType) columns.type();
        BatchSource source =
                new Source(files.paths(), schema, withDefaults(schema, target), rows, Resources.of(context));
        return partitionFolders ? files.withPartitionColumns(source, target) : source;
    }

    /** The input's columns for which the table has a default, so that it matters which files lack them. */
    private static List<StructField> withDefaults(StructType input, @Nullable StructType target) {
        List<StructField> columns = new ArrayList<>();
        for (StructField column : target == null ? List.<StructField>of() : target.fields()) {
            if (column.getMetadata().contains(InputSchemas.CURRENT_DEFAULT)) {
                input.fields().stream()
                        .filter(own -> own.getName().equalsIgnoreCase(column.getName()))
                        .forEach(columns::add);
            }
        }
        return columns;
    }

    private static ParquetFile openFile(Path path) {
        try {
            return ParquetFile.open(new LocalInputFile(path));
        } catch (IOException e) {
            throw StorageException.of("read " + path, e);
        }
    }

    private static ReadAhead.Source<Batch> read(Path path, StructType schema, List<StructField> withDefaults) {
        ParquetFile file = openFile(path);
        try {
            InputFields fields = new InputFields(file);
            InputConversion conversion = InputConversion.of(fields, file.root(), schema, "");
            PandasIndex named = fields.index();
            PandasIndex index = named != null && named.covers(file.rowCount()) ? named : null;
            List<ColumnPath> lacking = new ArrayList<>();
            for (StructField column : withDefaults) {
                if (new FieldFinder(file.root().children()).find(column) == null) {
                    lacking.add(ColumnPath.of(column.getName()));
                }
            }
            return new ReadAhead.Source<>(
                    file,
                    ReadRequest.of((StructType) conversion.stored()),
                    rows -> finish(rows, path.toString(), conversion, index, lacking));
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private static Batch finish(
            RowGroupReader.Rows rows,
            String file,
            InputConversion conversion,
            @Nullable PandasIndex index,
            List<ColumnPath> lacking) {
        long position = rows.position();
        BitSet all = new BitSet(0);
        all.set(0, lacking.isEmpty() ? 0 : rows.batch().size());
        Map<ColumnPath, BitSet> missing = new HashMap<>();
        for (ColumnPath column : lacking) {
            missing.put(column, all);
        }
        FileOrigin origin =
                new FileOrigin(file, new SparseOrigin(row -> file + " row " + (position + row + 1), missing));
        try {
            StructVector converted =
                    (StructVector) conversion.apply(rows.batch().asStruct());
            return new Batch(index == null ? converted : index.fill(converted, position), origin);
        } catch (BadValueException e) {
            throw e.at(origin);
        }
    }

    private static final class Source implements BatchSource {
        private final StructType schema;
        private final long rows;
        private final ReadAhead<Batch> batches;
        private long rowsRead;

        Source(List<Path> paths, StructType schema, List<StructField> withDefaults, long rows, Resources resources) {
            this.schema = schema;
            this.rows = rows;
            List<Supplier<ReadAhead.Source<Batch>>> files = new ArrayList<>();
            for (Path path : paths) {
                files.add(() -> read(path, schema, withDefaults));
            }
            batches = new ReadAhead<>(files.iterator(), Batch::bytes, 1, resources);
        }

        @Override
        public StructType schema() {
            return schema;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = batches.next();
            rowsRead += batch == null ? 0 : batch.size();
            return batch;
        }

        @Override
        public double progress() {
            return rows == 0 ? 1 : (double) rowsRead / rows;
        }

        @Override
        public void close() {
            batches.close();
        }
    }
}
