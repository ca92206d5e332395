package dev.silt.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.silt.manual.Page.Example;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;

/** The examples of some pages, saved as files and compiled. Each page gets a folder, which is its Java package too. */
final class Examples {
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final Pattern CLASS_NAME = Pattern.compile("(?m)^public class (\\w+)");

    private final Path folder;
    private final Map<Path, Example> files = new LinkedHashMap<>();

    Examples(List<Page> pages, Path folder) throws IOException {
        this.folder = folder;
        for (Page page : pages) {
            for (Example example : page.examples()) {
                save(example);
            }
        }
        compile();
    }

    private void save(Example example) throws IOException {
        String page = example.page().replaceAll("\\W", "_");
        String name = files.size() + ".sh";
        String code = example.code();
        if (example.language().equals("java")) {
            Matcher type = CLASS_NAME.matcher(code);
            assertThat(type.find()).as("%s has a whole program", page).isTrue();
            name = type.group(1) + ".java";
            code = "package " + page + "; " + code;
        }
        Path file = Files.createDirectories(folder.resolve(page)).resolve(name);
        files.put(Files.writeString(file, code), example);
    }

    private void compile() {
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-Xlint:deprecation", "-cp", CLASS_PATH));
        files.keySet().stream()
                .map(Path::toString)
                .filter(file -> file.endsWith(".java"))
                .forEach(arguments::add);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString(UTF_8)).isZero();
    }

    /**
     * Runs some of the examples, and gives a test of each one's output. They share one new JVM, because they use relative
     * paths and this JVM cannot change its working folder.
     */
    List<DynamicTest> run(Predicate<Example> chosen, UnaryOperator<ProcessBuilder> environment)
            throws IOException, InterruptedException {
        Map<Path, Example> running = new LinkedHashMap<>(files);
        running.values().removeIf(chosen.negate());
        Path log = folder.resolve("log");
        ProcessBuilder jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        ExampleRunner.class.getName())
                .directory(Files.createDirectory(folder.resolve("work")).toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        running.keySet().forEach(file -> jvm.command().add(file.toString()));
        // The developer's own catalogs and keys stay out.
        jvm.environment().keySet().removeIf(name -> name.startsWith("SILT_") || name.equals("JAVA_OPTS"));
        jvm.environment().put("XDG_CONFIG_HOME", folder.toString());
        jvm.environment().put("CLASSPATH", folder + File.pathSeparator + CLASS_PATH);
        Process process = environment.apply(jvm).start();
        try {
            assertThat(process.waitFor()).as(Files.readString(log)).isZero();
        } finally {
            process.destroyForcibly();
        }

        List<DynamicTest> tests = new ArrayList<>();
        running.forEach((file, example) -> tests.add(dynamicTest(
                example.page() + " " + file.getFileName(),
                () -> example.assertPrinted(Files.readString(ExampleRunner.outputOf(file))))));
        return tests;
    }
}
