package dev.silt.table.operations.convert;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.files.PartitionFolders;
import dev.silt.columnar.io.DiscardingOutputFile;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.parquet.read.InputFields;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Types;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.format.CompressionCodec;

/** The Parquet files in a folder that is not a table yet. */
final class ParquetFolder {
    private final Storage storage;
    private final List<FileInfo> files = new ArrayList<>();

    ParquetFolder(Storage storage) {
        this.storage = storage;
        Listings.everything(storage, this::add);
        if (files.isEmpty()) {
            throw new BadInputException("There are no Parquet files in " + storage.location() + ".");
        }
        files.sort(Comparator.comparing(FileInfo::path));
    }

    List<FileInfo> files() {
        return files;
    }

    /** The columns of all files, followed by the partition columns, which overrule any of the same name in a file. */
    StructType schema(StructType partitionColumns, Resources resources) {
        Map<Types.Key, FileInfo> distinct = new LinkedHashMap<>();
        Map<Types.Key, StructType> shared = new ConcurrentHashMap<>();
        List<StructType> schemas = resources
                .workers()
                .map(
                        files.size(),
                        i -> shared.computeIfAbsent(
                                new Types.Key(schemaOf(files.get(i))), key -> (StructType) key.type()));
        StructType union = new StructType();
        for (int i = 0; i < files.size(); i++) {
            StructType own = new StructType(schemas.get(i).fields().stream()
                    .filter(field -> SchemaRules.indexOf(partitionColumns, field.getName()) < 0)
                    .toList());
            if (distinct.putIfAbsent(new Types.Key(own), files.get(i)) == null) {
                union = SchemaEvolution.merge(union, own);
                requireSameTypes(own, union, "", files.get(i));
            }
        }
        return SchemaEvolution.merge(union, partitionColumns);
    }

    /**
     * Computes a file's row count and exact statistics by reading its values. The footer's statistics are not used,
     * since they may ignore NaN or follow another sort order.
     */
    WrittenFile measure(FileInfo file, StructType columns, Resources resources) {
        ParquetOptions cheapest = ParquetOptions.defaults()
                .withCompression(CompressionCodec.UNCOMPRESSED, 1)
                .withPlainEncodings(true)
                .withRows(1 << 16, 1 << 15);
        try (BatchSource rows = ParquetReader.open(open(file), columns, resources)) {
            return ParquetWriter.writeAll(rows, new DiscardingOutputFile(), cheapest, resources);
        }
    }

    private void add(FileInfo file) {
        List<String> names = List.of(file.path().split("/", -1));
        if (names.contains("_spark_metadata") || names.indexOf("_delta_log") > 0 || names.contains(".hoodie")) {
            throw new BadInputException(storage.location() + " cannot be converted: " + file.path()
                    + " belongs to another table's log, which alone says which files count.");
        }
        if (names.stream().noneMatch(PartitionFolders::isHidden) && file.size() > 0) {
            files.add(file);
        }
    }

    private StructType schemaOf(FileInfo file) {
        try (ParquetFile parquet = ParquetFile.open(open(file))) {
            StructType schema = parquet.schema();
            new InputFields(parquet).requireUsableInPlace();
            return schema;
        }
    }

    // Other engines read a narrower type only in a table that has type widening.
    private void requireSameTypes(DataType own, DataType union, String column, FileInfo file) {
        if (own instanceof StructType struct && union instanceof StructType all) {
            for (StructField field : struct.fields()) {
                requireSameTypes(
                        field.getDataType(),
                        SchemaRules.column(all, field.getName()).getDataType(),
                        (column.isEmpty() ? "" : column + ".") + field.getName(),
                        file);
            }
        } else if (own.isNested() && Kind.of(own) == Kind.of(union)) {
            requireSameTypes(ListVector.elementType(own), ListVector.elementType(union), column, file);
        } else if (!own.equals(union)) {
            throw new BadInputException(storage.location(file.path()) + ", column \"" + column + "\": its type is "
                    + TypeNames.sql(own) + ", but in an earlier file it is " + TypeNames.sql(union)
                    + ". Write the files into a new table with ParquetInput.of(...).");
        }
    }

    private InputFile open(FileInfo file) {
        try {
            return storage.open(file.path(), file.size());
        } catch (IOException e) {
            throw StorageException.of("read " + storage.location(file.path()), e);
        }
    }
}
