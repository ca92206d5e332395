package dev.silt.peer;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command lines that start the peers. */
public final class Commands {
    private Commands() {}

    /** One of the programs in {@code dev.silt.peer.spark}. Spark's settings go among the options, as {@code -D}. */
    public static List<String> spark(String program, List<String> options) {
        return sparkOn("silt-peer-spark", program, options);
    }

    /** The same on Spark {@code 3.3} or {@code 3.5}, which the Maven profile {@code services} builds. */
    public static List<String> olderSpark(String version, String program, List<String> options) {
        return sparkOn("silt-peer-spark-" + version, program, options);
    }

    /** The same on the newest Spark with hadoop-aws and Silt's log store, which that profile builds too. */
    public static List<String> sparkWithS3(String program, List<String> options) {
        return sparkOn("silt-peer-spark-s3", program, options);
    }

    private static List<String> sparkOn(String artifact, String program, List<String> options) {
        List<String> all = new ArrayList<>(options);
        for (String opened : List.of("java.lang.invoke", "java.net", "java.nio", "sun.nio.ch", "sun.util.calendar")) {
            all.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
        }
        return peer(artifact, "dev.silt.peer.spark." + program, all);
    }

    /** One of the programs in {@code dev.silt.peer.kernel}. */
    public static List<String> kernel(String program, List<String> options) {
        return peer("silt-peer-kernel", "dev.silt.peer.kernel." + program, options);
    }

    /** A script, run by the Python that an environment variable names. */
    public static List<String> python(String variable, Path script) {
        String python = System.getenv(variable);
        if (python == null) {
            throw new IllegalStateException("Set " + variable + " to a Python that has the deltalake package.");
        }
        return List.of(python, script.toString());
    }

    public static List<String> java(String classpath, String mainClass, List<String> options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-Duser.timezone=UTC", "-cp", classpath, mainClass));
        return command;
    }

    /** A process that stays on the loopback interface. */
    public static ProcessBuilder process(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "AWS_EC2_METADATA_DISABLED", "true"));
        return builder;
    }

    // The build leaves a list of each peer's libraries beside its classes.
    private static List<String> peer(String artifact, String mainClass, List<String> options) {
        ClassLoader loader = Commands.class.getClassLoader();
        try (InputStream libraries = loader.getResourceAsStream(artifact + ".classpath")) {
            if (libraries == null) {
                throw new IOException("There is no list of its libraries.");
            }
            Class<?> main = Class.forName(mainClass, false, loader);
            Path classes = Path.of(
                    main.getProtectionDomain().getCodeSource().getLocation().toURI());
            String classpath =
                    classes + File.pathSeparator + new String(libraries.readAllBytes(), StandardCharsets.UTF_8);
            return java(classpath, mainClass, options);
        } catch (IOException | ClassNotFoundException | URISyntaxException e) {
            throw new IllegalStateException(artifact + " is not built.", e);
        }
    }
}
