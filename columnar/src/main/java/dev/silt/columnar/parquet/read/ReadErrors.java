package dev.silt.columnar.parquet.read;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.memory.TooLargeException;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import org.jspecify.annotations.Nullable;

/** Adds the file and column to the causes that decoders throw. */
final class ReadErrors {
    private ReadErrors() {}

    static RuntimeException located(RuntimeException failure, String location, @Nullable String column) {
        String place = "Could not read " + location + (column == null ? "" : ", column \"" + column + "\"") + ": ";
        if (failure instanceof DamagedDataException) {
            return new BadInputException(place + "the file is damaged (" + failure.getMessage() + ").", failure);
        }
        if (failure instanceof TooLargeException tooLarge) {
            return new UnsupportedFeatureException(place + tooLarge.problem() + ".");
        }
        if (failure instanceof UnsupportedFeatureException) {
            return new UnsupportedFeatureException(place + failure.getMessage() + ".");
        }
        return failure;
    }
}
