package dev.silt.columnar.parquet.encoding;

/** Bytes that break the Parquet format. The message is the cause alone; whoever knows the place adds it. */
public final class DamagedDataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DamagedDataException(String cause) {
        super(cause);
    }

    public DamagedDataException(String cause, Throwable detail) {
        super(cause, detail);
    }

    public static void check(boolean sound, String cause) {
        if (!sound) {
            throw new DamagedDataException(cause);
        }
    }
}
