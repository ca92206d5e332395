package dev.silt.spark;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes a local file under a hidden name, and then links or renames it to its final name atomically. */
final class LocalFiles {
    private LocalFiles() {}

    /** Returns false if the path is taken and may not be overwritten. */
    static boolean write(org.apache.hadoop.fs.Path path, byte[] bytes, boolean overwrite) throws IOException {
        Path file = new File(path.toUri().getPath()).toPath();
        Path temporary = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".tmp");
        try {
            try (FileOutputStream out = new FileOutputStream(temporary.toFile())) {
                out.write(bytes);
                out.getFD().sync();
            }
            if (overwrite) {
                // Delete Hadoop's .crc file, since Hadoop refuses to read a file that no longer matches it.
                Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
                Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
            } else if (!link(file, temporary)) {
                return false;
            }
        } finally {
            // Readers ignore the hidden file, so a failure to delete it must not fail a commit that was made.
            temporary.toFile().delete();
        }
        // Sync the folder so that the new name is durable. Windows cannot open a folder, but NTFS journals names
        // anyway.
        if (File.separatorChar == '/') {
            try (FileChannel folder = FileChannel.open(file.getParent())) {
                folder.force(true);
            }
        }
        return true;
    }

    private static boolean link(Path file, Path existing) throws IOException {
        try {
            Files.createLink(file, existing);
            return true;
        } catch (FileAlreadyExistsException taken) {
            // Over NFS, a retransmitted link request fails on the link that the first one made.
            return Files.isSameFile(file, existing);
        }
    }
}
