package dev.silt.cli;

import dev.silt.columnar.SiltException;
import dev.silt.table.commit.UnknownOutcomeException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, runs it, and turns its outcome into a message and an exit status. */
public final class Main {
    private static final int FAILURE = 1;
    private static final int WRONG_USE = 2;
    private static final int UNKNOWN_OUTCOME = 3;
    private static final int CLEAN_UP_SECONDS = 10;
    private static final List<String> COMMANDS = List.of(
            "demo",
            "write",
            "ingest",
            "read",
            "merge",
            "update",
            "delete",
            "erase",
            "sync",
            "maintain",
            "optimize",
            "vacuum",
            "restore",
            "clone",
            "sql",
            "history",
            "changes",
            "inspect",
            "verify",
            "repair",
            "checkpoint",
            "convert",
            "glue");

    private Main() {}

    public static void main(String[] arguments) {
        // Naming the logging back end spares SLF4J a search of every jar.
        System.getProperties().putIfAbsent("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
        if (arguments.length > 1 && !List.of(arguments).contains("--help")) {
            Preload.start();
        }
        // picocli would otherwise look for Groovy in every jar, and load converters for types that no option has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql..*,java.time..*");
        Thread main = Thread.currentThread();
        CountDownLatch ended = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cancel(main, ended)));
        int status;
        try {
            status = run(List.of(arguments), Terminal.system());
        } finally {
            ended.countDown();
        }
        System.exit(status);
    }

    static int run(List<String> arguments, Terminal terminal) {
        try {
            return dispatch(arguments, terminal);
        } catch (Terminal.ClosedPipeException e) {
            return 0;
        } catch (RuntimeException | Error e) {
            terminal.note(describe(e));
            if (arguments.contains("--debug")) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                trace.toString().lines().forEach(line -> terminal.note(line.replace("\t", "    ")));
            }
            return e instanceof UsageException
                    ? WRONG_USE
                    : e instanceof UnknownOutcomeException ? UNKNOWN_OUTCOME : FAILURE;
        }
    }

    // Only the command in use is loaded and inspected, which keeps the start quick.
    private static Subcommand command(String name) {
        return switch (name) {
            case "demo" -> new DemoCommand();
            case "write" -> new WriteCommand();
            case "ingest" -> new IngestCommand();
            case "read" -> new ReadCommand();
            case "merge" -> new MergeCommand();
            case "update" -> new UpdateCommand();
            case "delete" -> new DeleteCommand();
            case "erase" -> new EraseCommand();
            case "sync" -> new SyncCommand();
            case "maintain" -> new MaintainCommand();
            case "optimize" -> new OptimizeCommand();
            case "vacuum" -> new VacuumCommand();
            case "clone" -> new CloneCommand();
            case "restore" -> new RestoreCommand();
            case "changes" -> new ChangesCommand();
            case "convert" -> new ConvertCommand();
            case "inspect" -> new InspectCommand();
            case "verify" -> new VerifyCommand();
            case "repair" -> new RepairCommand();
            case "sql" -> new SqlCommand();
            case "history" -> new HistoryCommand();
            case "checkpoint" -> new CheckpointCommand();
            case "glue" -> new GlueCommand();
            default ->
                throw new UsageException(
                        "\"" + name + "\" is not a command. The commands are " + String.join(", ", COMMANDS) + ".");
        };
    }

    private static int dispatch(List<String> arguments, Terminal terminal) {
        if (arguments.isEmpty()) {
            terminal.printError(overview());
            return WRONG_USE;
        }
        String name = arguments.get(0);
        List<String> rest = arguments.subList(1, arguments.size());
        if (List.of("help", "--help", "-h").contains(name)) {
            terminal.print(rest.isEmpty() ? overview() : usage(parser(command(rest.get(0)))));
            return 0;
        }
        if (name.equals("--version")) {
            terminal.println("silt "
                    + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unreleased)"));
            return 0;
        }
        Subcommand command = command(name);
        CommandLine parser = parser(command);
        try {
            if (parser.parseArgs(rest.stream().map(Main::notAnOption).toArray(String[]::new))
                    .isUsageHelpRequested()) {
                terminal.print(usage(parser));
                return 0;
            }
        } catch (ParameterException e) {
            List<String> similar = e instanceof UnmatchedArgumentException unknown && unknown.isUnknownOption()
                    ? unknown.getSuggestions()
                    : List.of();
            throw new UsageException(e.getMessage()
                    + (similar.isEmpty()
                            ? ". See: silt " + name + " --help"
                            : ". Did you mean " + String.join(" or ", similar) + "?"));
        }
        command.run(terminal);
        return command.foundFaults() ? FAILURE : 0;
    }

    /** SQL that starts with a comment line would be taken for an option, so it gets a space before it. */
    private static String notAnOption(String argument) {
        boolean isComment =
                argument.startsWith("--") && argument.contains("\n") && !argument.matches("(?s)--[a-z-]+=.*");
        return isComment ? " " + argument : argument;
    }

    static CommandLine parser(Subcommand command) {
        return new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setUsageHelpWidth(100);
    }

    /** The help shows {@code --option VALUE}, as the docs do. The parser accepts {@code --option=VALUE} too. */
    private static String usage(CommandLine parser) {
        return parser.setSeparator(" ").getUsageMessage(Ansi.OFF);
    }

    private static String overview() {
        StringBuilder text =
                new StringBuilder("Usage: silt COMMAND [ARGUMENTS]\nWrites and reads Delta Lake tables.\n\n");
        for (String name : COMMANDS) {
            String purpose = command(name)
                    .getClass()
                    .getAnnotation(CommandLine.Command.class)
                    .description()[0];
            text.append("  ")
                    .append(name)
                    .append(" ".repeat(12 - name.length()))
                    .append(purpose)
                    .append('\n');
        }
        return text.append("\nsilt COMMAND --help lists a command's options.\n").toString();
    }

    static String describe(Throwable failure) {
        if (failure instanceof UnknownOutcomeException || failure instanceof UsageException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof CancellationException || Thread.currentThread().isInterrupted()) {
            return "Cancelled.";
        }
        if (failure instanceof OutOfMemoryError) {
            return MemoryAdvice.of(failure.getMessage(), Runtime.getRuntime().maxMemory());
        }
        if (failure instanceof LinkageError && failure.toString().contains("zstd")) {
            return "Could not load ZSTD's native code. If the temporary folder is mounted noexec or is read-only, name another, as in JAVA_OPTS=-DZstdTempFolder=DIR.";
        }
        return failure instanceof SiltException
                ? Remedies.forCommand(String.valueOf(failure.getMessage()))
                : "Unexpected error: " + failure + ". Add --debug to see where it arose.";
    }

    /** The shutdown hook. It interrupts the command, and waits briefly for it to delete its uncommitted files. */
    private static void cancel(Thread main, CountDownLatch ended) {
        try {
            if (ended.getCount() > 0) {
                main.interrupt();
                ended.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
