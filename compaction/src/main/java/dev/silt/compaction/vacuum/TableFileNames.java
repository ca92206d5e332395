package dev.silt.compaction.vacuum;

import dev.silt.table.model.TableMetadata;
import java.util.UUID;
import java.util.regex.Pattern;

/** Tells by its path whether a file that no commit names could be a Delta writer's, left behind by a failed write. */
final class TableFileNames {
    private static final String UUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    /** The suffixes that writers and file systems add to a name while the file is being written. */
    private static final String TEMPORARY = "(#\\d+|(\\.[\\w-]+)?\\.tmp|\\.inprogress(\\.[\\w-]+)?|\\._COPYING_)?";

    private static final Pattern FILE =
            Pattern.compile("(.+\\.parquet|deletion_vector_" + UUID + "\\.bin)" + TEMPORARY);
    private static final Pattern UNIQUE = Pattern.compile(UUID);
    private static final Pattern ALPHANUMERIC = Pattern.compile("\\p{Alnum}+");

    private final int randomPrefixLength;

    TableFileNames(TableMetadata metadata) {
        randomPrefixLength = metadata.properties().integer("delta.randomPrefixLength", 2, 0);
    }

    /** Whether the path is that of a data file, change file or deletion vector, or of one that is being written. */
    boolean isFile(String path) {
        int slash = path.lastIndexOf('/');
        String name = path.substring(slash + 1);
        // A user's folder such as v1 looks like a random prefix, so a file under one counts only if its name has a
        // UUID.
        return FILE.matcher(name).matches()
                && (slash < 0
                        || isFolder(
                                path.substring(0, slash), UNIQUE.matcher(name).find()));
    }

    /** Whether writers make such a folder: for partitions, for change files or as a random prefix. */
    boolean isFolder(String path) {
        return isFolder(path, true);
    }

    private boolean isFolder(String path, boolean mayHavePrefix) {
        for (String name : path.split("/", -1)) {
            boolean isPrefix = mayHavePrefix
                    && name.length() == randomPrefixLength
                    && ALPHANUMERIC.matcher(name).matches();
            if (!isPrefix && name.indexOf('=') <= 0 && !name.equals(VacuumScope.CHANGE_FILES)) {
                return false;
            }
        }
        return true;
    }
}
