package dev.silt.columnar.parquet.encoding;

/**
 * Thrown for bytes that violate the Parquet format. The message gives only the cause; the reader catches the exception
 * and adds the file and column.
 */
public final class DamagedDataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DamagedDataException(String cause) {
        super(cause);
    }

    public DamagedDataException(String cause, Throwable detail) {
        super(cause, detail);
    }

    /** Throws with the message {@code cause} unless {@code valid}. */
    public static void check(boolean valid, String cause) {
        if (!valid) {
            throw new DamagedDataException(cause);
        }
    }
}
