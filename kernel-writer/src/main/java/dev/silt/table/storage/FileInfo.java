package dev.silt.table.storage;

/**
 * What a store knows about one file.
 *
 * @param path relative to the table's folder
 * @param modificationTime milliseconds since 1970
 * @param tag differs between two files that had this path at different times, like an HTTP ETag
 */
public record FileInfo(String path, long size, long modificationTime, String tag) {
    /** The last part of the path. */
    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
