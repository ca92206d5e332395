package dev.silt.cli;

import static dev.silt.cli.Silt.ok;
import static dev.silt.cli.Silt.rows;
import static dev.silt.cli.Silt.run;
import static dev.silt.cli.Silt.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.parquet.read.ParquetInput;
import dev.silt.table.DeltaTable;
import dev.silt.text.TextInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Folders, globs and partition folders, in each format and through each command that reads files. */
class FolderInputTest {
    @TempDir
    Path folder;

    private Path table;
    private Path sales;
    private int staged;

    enum Format {
        PARQUET,
        CSV,
        JSON;

        String extension() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @BeforeEach
    void locate() {
        table = folder.resolve("table");
        sales = folder.resolve("sales");
    }

    @ParameterizedTest
    @EnumSource
    void partitionFoldersBecomeColumnsHoweverTheFilesAreNamed(Format format) throws IOException {
        Path first = file(format, "year=2023/site=a%2Fb c+d/part", "id\n1\n");
        Path second = file(format, "year=2024/site=__HIVE_DEFAULT_PARTITION__/part", "id\n2\n");
        Path marker = Files.createFile(sales.resolve("_SUCCESS"));
        Files.writeString(first.resolveSibling(".part.crc"), "checksum");
        Files.createFile(first.resolveSibling("empty"));
        file(format, "_temporary/0/year=2024/site=x/part", "id\n9\n");

        for (List<Path> input : List.of(
                List.of(sales),
                List.of(sales.resolve("*/*/part*")),
                List.of(sales.resolve("**/*." + format.extension())),
                List.of(sales.resolve("**")),
                List.of(sales.resolve("year=202{3,4}")),
                List.of(first, second),
                List.of(marker, sales.resolve("year=2023"), sales.resolve("year=2024")))) {
            ok(Stream.concat(Stream.of("write", "--mode", "overwrite", table), input.stream())
                    .toArray());
            assertThat(rows(table)).as("%s", input).containsExactly("1,2023,a/b c+d", "2,2024,");
        }
        assertThat(TypeNames.sql(DeltaTable.open(table.toString()).snapshot().schema()))
                .isEqualTo("STRUCT<id: BIGINT, year: INT, site: STRING>");
    }

    @ParameterizedTest
    @EnumSource
    void mergeAndSqlSeePartitionFoldersToo(Format format) throws IOException {
        file(format, "code=007/part", "id\n1\n");
        file(format, "code=8/part", "id\n2\n");
        write(table, "id,code\n1,0\n", "--schema", "id BIGINT, CODE SMALLINT");

        ok("merge", table, sales, "--on", "id");

        assertThat(rows(table)).containsExactlyInAnyOrder("1,7", "2,8");
        for (Path input : List.of(sales, sales.resolve("*/part*"))) {
            assertThat(ok("sql", "--format", "csv", "SELECT code FROM " + format.extension() + ".`" + input + "`"))
                    .isEqualToNormalizingNewlines("code\n007\n8\n");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aColumnInBothTheFilesAndTheirFoldersMustAgree(Format format) throws IOException {
        file(format, "year=2023/part", "year,id\n2023,1\n,2\n");
        ok("write", table, sales);
        assertThat(rows(table)).containsExactly("2023,1", "2023,2");

        Path other = file(format, "year=2024/part", "year,id\n1999,3\n");
        run("write", table, sales).failed(1, other.toString(), "the file has 1999, but its partition folder says 2024");
        ok("write", table, other, "--ignore-partition-folders");
        assertThat(rows(table)).containsExactlyInAnyOrder("2023,1", "2023,2", "1999,3");
    }

    @ParameterizedTest
    @EnumSource
    void partitionValuesThatHaveNoPlaceAreAnError(Format format) throws IOException {
        Path only = file(format, "year=soon/part", "id\n1\n");
        write(table, "id\n0\n");

        run("write", table, only).failed(1, "year");
        run("write", folder.resolve("new"), only, "--schema", "id BIGINT, year INT")
                .failed(1, only.toString(), "\"soon\" is not an INT");
        file(format, "month=1/part", "id\n1\n");
        run("write", folder.resolve("new"), sales).failed(1, "partition columns [year], not [month]");
    }

    @Test
    void theLibraryTakesFoldersAndGlobs() throws IOException {
        file(Format.PARQUET, "day=2024-01-31/part", "id\n1\n");
        file(Format.CSV, "day=2024-02-01/part", "id\n2\n");
        DeltaTable target = DeltaTable.at(table.toString());

        target.append(ParquetInput.of(List.of(sales.resolve("day=2024-01-31"))));
        target.append(TextInput.of(sales.resolve("*/*.csv")));

        assertThat(rows(table, "--where", "day > DATE '2024-01-30'"))
                .containsExactlyInAnyOrder("1,2024-01-31", "2,2024-02-01");
        run("write", table, sales).failed(2, "Parquet and text files cannot be read together");
    }

    @Test
    void aDeltaTableIsNotReadAsBareParquet() throws IOException {
        write(sales, "id,year\n1,2023\n", "--partition-by", "year");
        write(sales, "id,year\n2,2023\n", "--mode", "overwrite");
        Path partition = sales.resolve("year=2023");

        for (List<Path> input : List.of(
                List.of(sales),
                List.of(folder),
                List.of(partition),
                List.of(sales.resolve("*/*.parquet")),
                List.of(sales.resolve("_delta_log"), partition),
                Silt.files(partition))) {
            run(Stream.concat(Stream.of("write", table), input.stream()).toArray())
                    .failed(1, sales + " is a Delta table");
        }
        assertThat(table).doesNotExist();
    }

    @Test
    void aFolderOrGlobWithoutDataIsAnErrorThatReplacesNothing() throws IOException {
        write(table, "id\n1\n");
        Files.createFile(Files.createDirectory(sales).resolve("_SUCCESS"));

        run("write", table, sales, "--mode", "overwrite").failed(1, "There are no files to read in " + sales);
        run("write", table, sales.resolve("*.csv"), "--mode", "overwrite").failed(1, "No file matches");
        run("write", table, sales.resolve("[a.csv")).failed(1, "is neither a file nor a glob");
        assertThat(rows(table)).containsExactly("1");
    }

    @Test
    void aFileThatIsNamedIsReadThoughItLooksHiddenOrLikeAGlob() throws IOException {
        ok("write", table, file(Format.CSV, "_first", "id\n1\n"), file(Format.CSV, "report [2]", "id\n2\n"));

        assertThat(rows(table)).containsExactly("1", "2");
    }

    private Path file(Format format, String name, String csv) throws IOException {
        Path file = sales.resolve(name + "." + format.extension());
        Files.createDirectories(file.getParent());
        Path source = folder.resolve("staged" + staged++);
        write(source, csv);
        ok("read", source, "--output", file);
        return file;
    }
}
