package dev.silt.cli;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.sql.parser.Script;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The interactive prompt of {@code silt sql}, with line editing and a history that is kept between runs. */
final class Prompt {
    private Prompt() {}

    static void run(Terminal terminal, Consumer<String> runner) {
        try (var console = TerminalBuilder.builder()
                .system(true)
                .provider("exec")
                .encoding(StandardCharsets.UTF_8)
                .build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(console)
                    .parser(Prompt::parse)
                    .variable(LineReader.HISTORY_FILE, history())
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   -> ")
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.INSERT_TAB, true)
                    .build();
            Thread main = Thread.currentThread();
            console.handle(Signal.INT, signal -> main.interrupt());
            terminal.println("End a statement with a semicolon. Ctrl-C cancels it, and Ctrl-D or exit leaves.");
            for (String text = read(reader); !isExit(text); text = read(reader)) {
                try {
                    runner.accept(text);
                } catch (SiltException | CancellationException e) {
                    terminal.note(Main.describe(e));
                }
            }
        } catch (IOException e) {
            throw StorageException.of("use the terminal", e);
        }
    }

    /**
     * The history file, or null if it cannot be created. Only its owner may read it, since statements can contain data.
     */
    private static @Nullable Path history() {
        Path file = Path.of(System.getProperty("user.home"), ".silt_history");
        try {
            return Files.exists(file)
                    ? file
                    : Files.createFile(
                            file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (IOException | UnsupportedOperationException e) {
            // The history then lasts for this prompt only.
            return null;
        }
    }

    private static String read(LineReader reader) {
        // Clears a Ctrl-C that was meant for the last statement.
        Thread.interrupted();
        try {
            return reader.readLine("silt> ");
        } catch (UserInterruptException e) {
            return "";
        } catch (EndOfFileException e) {
            return "exit";
        }
    }

    private static ParsedLine parse(String text, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE && !isExit(text) && !Script.isFinished(text)) {
            throw new EOFError(-1, -1, "The statement has no semicolon yet.");
        }
        return new DefaultParser().parse(text, cursor, context);
    }

    private static boolean isExit(String text) {
        return text.matches("(?i)\\s*(exit|quit)\\s*;?\\s*");
    }
}
