package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs a test in a JVM of its own with a small heap. The test's only parameter is a temporary folder. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SmallHeap.Fork.class)
@interface SmallHeap {
    /** The size of the heap, as for {@code -Xmx}. */
    String value() default "256m";

    /** A static method of the test's class that first fills the folder, in the usual heap. */
    String after() default "";

    /** Starts the JVM in place of the test, and is its main class. */
    final class Fork implements InvocationInterceptor {
        @Override
        public void interceptTestMethod(
                Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
                throws Exception {
            invocation.skip();
            Method test = call.getExecutable();
            Path folder = (Path) call.getArguments().get(0);
            String setUp = test.getAnnotation(SmallHeap.class).after();
            if (!setUp.isEmpty()) {
                test.getDeclaringClass().getDeclaredMethod(setUp, Path.class).invoke(null, folder);
            }
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx" + test.getAnnotation(SmallHeap.class).value(),
                    "-XX:TieredStopAtLevel=1",
                    // Before Java 22, G1 can give up on an allocation while native code such as ZSTD holds collections
                    // back.
                    "-XX:+IgnoreUnrecognizedVMOptions",
                    "-XX:+UnlockDiagnosticVMOptions",
                    "-XX:GCLockerRetryAllocationCount=100",
                    "-cp",
                    System.getProperty("java.class.path")));
            for (String property : System.getProperties().stringPropertyNames()) {
                if (property.startsWith("silt.")) {
                    command.add("-D" + property + "=" + System.getProperty(property));
                }
            }
            command.addAll(List.of(
                    Fork.class.getName(), test.getDeclaringClass().getName(), test.getName(), folder.toString()));
            Path output = folder.resolve("output.txt");
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            try {
                boolean ended = process.waitFor(Long.getLong("silt.hangSeconds", 600), TimeUnit.SECONDS);
                assertThat(ended && process.exitValue() == 0)
                        .withFailMessage("%s", Files.readString(output))
                        .isTrue();
            } finally {
                process.destroyForcibly();
            }
        }

        public static void main(String[] arguments) throws Exception {
            Class<?> tests = Class.forName(arguments[0]);
            tests.getDeclaredMethod(arguments[1], Path.class)
                    .invoke(tests.getDeclaredConstructor().newInstance(), Path.of(arguments[2]));
        }
    }
}
