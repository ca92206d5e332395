package dev.silt.table.deletedkeys;

/**
 * What a manifest says of one file of deletes, which are sorted by hash.
 *
 * @param newest the time of its last delete, in milliseconds
 * @param highestSequence in hexadecimal; an event after it need not be looked up in this file
 */
public record KeyFile(String name, long size, long keys, int buckets, long newest, String highestSequence) {
    /** The path to hand to the table's storage. */
    public String path() {
        return DeletedKeys.FOLDER + "/" + name;
    }
}
