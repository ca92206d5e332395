package dev.silt.table;

import static dev.silt.columnar.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.model.DataFile;
import dev.silt.table.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConvertTest {
    @TempDir
    Path folder;

    private void file(String path, String ddl, Object[]... rows) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        Batch batch = Rows.batch(Sql.schema(ddl), rows);
        try (Resources resources = Resources.defaults();
                OutputFile file = new LocalOutputFile(folder.resolve(path))) {
            ParquetWriter.writeAll(
                    BatchSource.of(batch.schema(), List.of(batch)), file, ParquetOptions.defaults(), resources);
        }
    }

    private void assertRefused(ConvertBuilder convert, String... parts) {
        assertThatThrownBy(convert::run).isInstanceOf(SiltException.class).hasMessageContainingAll(parts);
        assertThat(folder.resolve("_delta_log")).doesNotExist();
    }

    @Test
    void foldersBecomePartitionsAndValuesBecomeStatistics() throws IOException {
        file("dt=2026-01-31/code=007/a b.parquet", "x DOUBLE", row(1.5), row(Double.NaN));
        file("dt=__HIVE_DEFAULT_PARTITION__/code=a%2Fb/b.parquet", "x DOUBLE, n INT", row(2.5, 3));
        Files.writeString(folder.resolve("_SUCCESS"), "done");

        assertThat(DeltaTable.convert(folder.toString()).run().rows()).isEqualTo(3);

        Snapshot snapshot = DeltaTable.open(folder).snapshot();
        assertThat(TypeNames.sql(snapshot.schema())).isEqualTo("STRUCT<x: DOUBLE, n: INT, dt: DATE, code: STRING>");
        assertThat(Tables.rows(snapshot.scan().where("x > 2")))
                .hasToString("[{x=NaN, n=null, dt=2026-01-31, code=007}, {x=2.5, n=3, dt=null, code=a/b}]");
        assertThat(snapshot.files())
                .extracting(DataFile::statistics)
                .containsExactly(
                        "{\"numRecords\":2,\"minValues\":{},\"maxValues\":{},\"nullCount\":{\"x\":0,\"n\":2}}",
                        "{\"numRecords\":1,\"minValues\":{\"x\":2.5,\"n\":3},\"maxValues\":{\"x\":2.5,\"n\":3},\"nullCount\":{\"x\":0,\"n\":0}}");
        assertThat(DeltaTable.convert(folder.toString()).run().skipped()).isTrue();
    }

    @Test
    void aFolderThatIsNotOneTableIsLeftAlone() throws IOException {
        ConvertBuilder convert = DeltaTable.convert(folder.toString());
        assertRefused(convert, "no Parquet files");
        file("p=x/a.parquet", "n INT", row(1));
        assertRefused(DeltaTable.convert(folder.toString()).partitionedBy("p INT"), "p=x/a.parquet", "not an INT");
        file("p=y/b.parquet", "n BIGINT", row(1L));
        assertRefused(convert, "b.parquet", "BIGINT", "INT");
        Files.writeString(folder.resolve("p=y/b.parquet"), "these are notes");
        assertRefused(convert, "b.parquet");
        file("q=1/c.parquet", "n INT", row(1));
        assertRefused(convert, "q=1/c.parquet", "[p]");
    }
}
