package dev.silt.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.aws.AwsOptions;
import dev.silt.columnar.io.InputFile;
import dev.silt.services.Endpoint;
import dev.silt.services.Minio;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.StorageContract;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("services")
@Timeout(120)
class S3StorageTest extends StorageContract {
    @Override
    protected Storage newStorage() {
        return Storage.at(Minio.newLocation("s3"), Minio.endpoint().options());
    }

    @Test
    void listsAndDeletesMoreThanAPage() throws IOException {
        Storage storage = newStorage();
        List<String> paths =
                IntStream.range(10_000, 11_010).mapToObj(i -> "log/" + i).toList();
        paths.parallelStream().forEach(path -> {
            try {
                storage.overwrite(path, new byte[0]);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        assertThat(storage.list("log", "10004"))
                .toIterable()
                .map(FileInfo::path)
                .isEqualTo(paths.subList(5, 1010));
        storage.delete(paths);
        assertThat(storage.listRecursively("")).isExhausted();
    }

    @Test
    void changesNothingOutsideTheTable() throws IOException {
        Storage storage = newStorage();
        Storage neighbour =
                Storage.at(storage.location() + "2", Minio.endpoint().options());
        neighbour.overwrite("file", new byte[1]);
        for (String path : List.of(neighbour.location("file"), "../file", "/file", "s3://other/file", "file:/tmp/x")) {
            assertThatThrownBy(() -> storage.delete(List.of(path))).hasMessageContaining("is outside the table");
        }
        assertThat(storage.listRecursively("")).isExhausted();
        assertThat(storage.read(neighbour.location("file").replace("s3:", "s3a:")))
                .hasSize(1);
    }

    @Test
    void aFileShorterThanTheLogSaysIsAnError() throws IOException {
        Storage storage = newStorage();
        storage.overwrite("file", new byte[10]);
        try (InputFile file = storage.open("file", 100)) {
            assertThatThrownBy(() -> file.read(5, new byte[20], 0, 20)).isInstanceOf(EOFException.class);
            assertThatThrownBy(() -> file.read(50, new byte[20], 0, 20)).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void tablesWithTheSameOptionsShareAClient() {
        Endpoint store = Minio.endpoint();
        assertThat(Connection.of(AwsOptions.of(store.options("other", "x"))))
                .isSameAs(Connection.of(AwsOptions.of(store.options())))
                .isNotSameAs(Connection.of(AwsOptions.of(store.options("aws.attempts", "2"))));
    }
}
