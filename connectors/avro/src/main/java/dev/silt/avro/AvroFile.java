package dev.silt.avro;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.avro.InvalidAvroMagicException;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.jspecify.annotations.Nullable;

/** The records of one Avro file. */
final class AvroFile implements Iterator<Object>, AutoCloseable {
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final long YEAR_1900_MICROS = Values.micros(Instant.parse("1900-01-01T00:00:00Z"));

    private final Path path;
    private final long size;
    private final DataFileReader<Object> reader;

    AvroFile(Path path) {
        this.path = path;
        SeekableFileInput input;
        try {
            size = Files.size(path);
            input = new SeekableFileInput(path.toFile());
        } catch (IOException e) {
            throw StorageException.of("read " + path, e);
        }
        GenericData model = new GenericData();
        try {
            reader = new DataFileReader<>(input, new GenericDatumReader<>(null, null, model));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            close(input);
            throw e instanceof InvalidAvroMagicException
                    ? new BadInputException(path + " is not an Avro file: it does not start with Avro's header.", e)
                    : damaged(e);
        }
        // Avro's fast reader would instantiate any class that the file's schema names in a java-class property.
        model.setFastReaderEnabled(!reader.getSchema().toString().contains("\"java-"));
    }

    String name() {
        return path.toString();
    }

    long size() {
        return size;
    }

    /** The bytes of the blocks that have been read. */
    long position() {
        return reader.previousSync();
    }

    StructType columns(@Nullable StructType target) {
        try {
            StructType columns = AvroSchemas.columns(reader.getSchema());
            return target == null ? columns : InputSchemas.align(columns, target);
        } catch (InvalidCallException e) {
            throw new BadInputException(path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public boolean hasNext() {
        try {
            if (reader.hasNext()) {
                return true;
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            throw damaged(e);
        }
        // Avro treats a file that ends inside a block as if it had ended normally.
        if (position() != size) {
            throw new BadInputException(path + " is cut short: its last whole block ends at byte " + position() + " of "
                    + size + ". Copy it again, or wait until its writer has closed it.");
        }
        return false;
    }

    @Override
    public Object next() {
        try {
            return reader.next();
        } catch (RuntimeException | OutOfMemoryError e) {
            throw damaged(e);
        }
    }

    /**
     * Rejects old dates and timestamps in a file that Spark wrote with its legacy hybrid calendar. They would be off by
     * days in the proleptic Gregorian calendar that Silt uses.
     */
    void requireGregorianCalendar(Batch batch) {
        String version = reader.getMetaString("org.apache.spark.version");
        boolean legacy = version != null
                && (version.compareTo("3.0.0") < 0 || reader.getMeta("org.apache.spark.legacyDateTime") != null);
        if (legacy && hasOldTime(batch.asStruct())) {
            throw new UnsupportedFeatureException(path + " has a date before 1582 or a timestamp before 1900 in Spark's"
                    + " legacy calendar. Write it again with spark.sql.avro.datetimeRebaseModeInWrite=CORRECTED.");
        }
    }

    private static boolean hasOldTime(Vector vector) {
        if (vector instanceof StructVector struct) {
            return struct.fields().stream().anyMatch(AvroFile::hasOldTime);
        } else if (vector instanceof ListVector list) {
            return hasOldTime(list.elements());
        } else if (vector.kind() != Kind.DATE && vector.kind() != Kind.TIMESTAMP) {
            return false;
        }
        long first = vector.kind() == Kind.DATE ? FIRST_GREGORIAN_DAY : YEAR_1900_MICROS;
        return IntStream.range(0, vector.size())
                .anyMatch(row -> !vector.isNull(row) && ((LongVector) vector).getLong(row) < first);
    }

    @Override
    public void close() {
        close(reader);
    }

    private void close(Closeable file) {
        try {
            file.close();
        } catch (IOException e) {
            throw StorageException.of("close " + path, e);
        }
    }

    private BadInputException damaged(Throwable cause) {
        // Avro allocates an array of whatever length the file states, so a damaged length can exhaust the heap.
        if (cause instanceof OutOfMemoryError) {
            return new BadInputException(
                    path + " states a block or value that the heap has no room for. If the file is"
                            + " not damaged, raise -Xmx.",
                    cause);
        }
        return new BadInputException(
                path + " cannot be read as Avro: " + cause + ". It is damaged or cut short, so copy it again.", cause);
    }
}
