package dev.silt.cli;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.health.Figures;
import dev.silt.sql.SqlResult;
import dev.silt.sql.SqlSession;
import dev.silt.sql.operator.LimitedRows;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs SQL in a {@link SqlSession}, from an argument, a file, standard input or the {@link Prompt}. */
@Command(name = "silt sql", description = "Runs SQL statements or a script, or opens a prompt.")
final class SqlCommand extends Subcommand {
    private static final int SCREEN_ROWS = 1000;

    @Parameters(
            arity = "0..1",
            paramLabel = "STATEMENTS",
            description = "Default: standard input, or on a terminal a prompt.")
    @Nullable
    String statements;

    @Option(names = "--file", order = 1, paramLabel = "SCRIPT", description = "Run the statements of this file.")
    @Nullable
    Path file;

    @Option(
            names = "--table",
            order = 2,
            paramLabel = "NAME=TABLE",
            description = "Give a name to a folder or URI. It can be repeated.")
    Map<String, String> tables = new LinkedHashMap<>();

    @Option(
            names = "--format",
            order = 3,
            paramLabel = "F",
            description = "table, jsonl or csv. Default: table, or with --json jsonl.")
    @Nullable
    FileFormat format;

    @Option(names = "--exact-text", order = 4, description = OutputOptions.EXACT_TEXT)
    boolean exactText;

    @Option(names = "--echo", order = 5, description = "Print each statement before its result.")
    boolean echo;

    private boolean printedTable;

    @Override
    void run(Terminal terminal) {
        require(statements == null || file == null, "Give statements or --file, not both.");
        require(
                format != FileFormat.PARQUET && format != FileFormat.AVRO,
                "--format is table, jsonl or csv. For Parquet, use silt read.");
        SiltContext context = context();
        SqlSession session = new SqlSession(context);
        tables.forEach((name, location) -> session.register(name, DeltaTable.open(location, context)));
        Consumer<String> runner =
                script -> session.executeScript(script, (text, result) -> print(text, result, context, terminal));
        if (statements == null && file == null && terminal.hasKeyboard()) {
            Prompt.run(terminal, script -> {
                printedTable = false;
                runner.accept(script);
            });
        } else {
            runner.accept(statements != null ? statements : read(terminal));
        }
    }

    private String read(Terminal terminal) {
        String name = file == null ? "standard input" : file.toString();
        try {
            byte[] bytes = file == null ? terminal.in().readAllBytes() : Files.readAllBytes(file);
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new BadInputException("The text of " + name + " is not UTF-8.", e);
        } catch (IOException e) {
            throw StorageException.of("read " + name, e);
        }
    }

    private void print(String statement, SqlResult result, SiltContext context, Terminal terminal) {
        FileFormat chosen = Objects.requireNonNullElse(format, json ? FileFormat.JSONL : FileFormat.TABLE);
        boolean hasColumns = result.schema().length() > 0;
        if (printedTable && (echo || hasColumns)) {
            terminal.print("\n");
        }
        printedTable |= chosen == FileFormat.TABLE && (echo || hasColumns);
        if (echo) {
            terminal.print(Printable.lines(statement.replace("\r\n", "\n").replace("\t", "    ")) + "\n");
        }
        if (!hasColumns) {
            return;
        }
        // Send the metrics of other statements to standard error, so that a program reading the output gets only query
        // rows.
        Terminal target =
                result.isQuery() || json || chosen == FileFormat.TABLE ? terminal : terminal.toStandardError();
        boolean screenful = chosen == FileFormat.TABLE && terminal.interactive();
        LimitedRows rows = new LimitedRows(result, 0, screenful ? SCREEN_ROWS : Long.MAX_VALUE);
        try (Destination out = new Destination(target, null);
                Resources resources = Internals.resources(context, () -> false)) {
            RowPrinter.print(rows, chosen, !exactText, out, resources);
        } catch (IOException e) {
            throw StorageException.of("write the rows", e);
        }
        if (rows.reachedLimit()) {
            terminal.note("Stopped at " + Figures.count(SCREEN_ROWS, "row")
                    + ". For more, use OFFSET, a pipe or --format csv.");
        }
    }
}
