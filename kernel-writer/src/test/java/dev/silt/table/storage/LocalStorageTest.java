package dev.silt.table.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.io.OutputFile;
import dev.silt.table.testing.StorageContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
    @TempDir
    Path folder;

    @Override
    protected Storage newStorage() {
        return Storage.at(folder.resolve("new/my table").toString());
    }

    @Test
    void aFailedWriteLeavesNoNewFolder() throws IOException {
        Storage storage = newStorage();
        try (OutputFile finished = storage.create("p=1/q=2/a")) {
            finished.finish();
        }
        storage.create("p=2/b").close();
        storage.delete(List.of("p=1/q=2/a"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFolderThatWasThereBeforeStays() throws IOException {
        Storage.at(folder.toString()).create("p=2/b").close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFileInPlaceOfTheFolderIsACertainFailure() throws IOException {
        Files.writeString(folder.resolve("new"), "mine");
        assertThatThrownBy(() -> newStorage().putIfAbsent("_delta_log/0.json", new byte[1]))
                .isInstanceOf(NotWrittenException.class);
        assertThat(folder.resolve("new")).hasContent("mine");
    }

    @Test
    void listingFollowsNoLinkButTheTablesOwn() throws IOException {
        Path outside = Files.createDirectory(folder.resolve("outside"));
        Path table = Files.createDirectory(folder.resolve("table"));
        Files.writeString(outside.resolve("theirs"), "");
        Files.writeString(table.resolve("ours"), "");
        Files.createSymbolicLink(table.resolve("folder"), outside);
        Files.createSymbolicLink(table.resolve("file"), outside.resolve("theirs"));
        Path alias = Files.createSymbolicLink(folder.resolve("alias"), table);

        assertThat(Storage.at(alias.toString()).listRecursively(""))
                .toIterable()
                .map(FileInfo::path)
                .containsExactly("ours");
    }

    @Test
    void sparksHiddenChecksumGoesWithItsFile() throws IOException {
        for (String name : List.of("hint", ".hint.crc", "old", ".old.crc")) {
            Files.writeString(folder.resolve(name), "spark");
        }
        Storage storage = Storage.at(folder.toString());
        storage.overwrite("hint", new byte[1]);
        storage.delete(List.of("old"));
        assertThat(folder.toFile().list()).containsExactly("hint");
    }

    @Test
    void changesNothingOutsideTheTable() throws IOException {
        Path theirs = Files.writeString(folder.resolve("theirs"), "");
        for (String path :
                List.of("../../theirs", theirs.toString(), theirs.toUri().toString())) {
            assertThatThrownBy(() -> newStorage().delete(List.of(path))).hasMessageContaining("outside the table");
        }
        assertThat(theirs).exists();
    }

    @Test
    void everySpellingOfALocationIsTheSameFolder() {
        String plain = folder + "/a b";
        String encoded = folder + "/a%20b";
        assertThat(List.of(
                        plain + "/",
                        "file:" + encoded,
                        "file://" + encoded + "/",
                        "file://localhost" + encoded,
                        "file://" + plain))
                .allSatisfy(
                        location -> assertThat(Storage.at(location).location()).isEqualTo(plain));
    }

    @Test
    void aMissingProviderNamesTheArtifactToAdd() {
        assertThatThrownBy(() -> Storage.at("s3://lake/t")).hasMessageContaining("dev.silt:silt-aws");
        assertThatThrownBy(() -> Storage.at("s3a://lake/t")).hasMessageContaining("dev.silt:silt-hadoop");
        assertThatThrownBy(() -> Storage.at("hdfs://lake/t")).hasMessageContaining("dev.silt:silt-hadoop");
    }
}
