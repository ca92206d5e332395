package dev.silt.table.commitstore;

import dev.silt.columnar.InvalidCallException;

/**
 * A commit's file in {@code _delta_log/_staged_commits}. It is part of the table only once the catalog has ratified it.
 *
 * @param fileName the name inside that folder: the version in 20 digits, a UUID and {@code .json}
 * @param size in bytes
 * @param modificationTime in milliseconds since 1970
 */
public record StagedCommit(long version, String fileName, long size, long modificationTime) {
    /**
     * Checks the file name.
     *
     * @throws InvalidCallException if it is not the name of a staged commit of this version
     */
    public StagedCommit {
        if (!fileName.matches("0*" + version + "\\.[\\w-]+\\.json")) {
            throw new InvalidCallException("\"" + fileName + "\" is not the name of a staged commit of version "
                    + version + ". Give the file's name without its folder.");
        }
    }

    /** Where the file is, relative to the table's folder. */
    public String path() {
        return "_delta_log/_staged_commits/" + fileName;
    }
}
