package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Corpus;
import dev.silt.columnar.testing.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("corpus")
class CorpusFilesTest {
    @Test
    void everyFileReadsAsParquetJavaReadsIt() throws IOException {
        List<Path> paths;
        try (Stream<Path> listing = Files.list(Corpus.resolve("parquet"))) {
            paths = listing.sorted().toList();
        }
        assertThat(paths).isNotEmpty();
        for (Path path : paths) {
            try (Resources resources = Resources.defaults()) {
                ParquetReader reader = ParquetReader.open(new LocalInputFile(path), resources);
                assertThat(Rows.of(reader))
                        .as(path.toString())
                        .isNotEmpty()
                        .isEqualTo(ParquetJava.read(path, reader.schema()));
            }
        }
    }
}
