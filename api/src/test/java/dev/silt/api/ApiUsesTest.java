package dev.silt.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiUsesTest {
    @TempDir
    Path folder;

    @Test
    void findsEachKindOfBreakAndNothingThatIsCompatible() throws IOException {
        String before = library("before", """
                public void gone() {}
                public void hidden() {}
                public void fails() {}
                public static void nowOfAnObject() {}
                public int result() { return 0; }
                public void widened(java.util.List<String> values) {}
                @dev.silt.columnar.Internal public void neverPromised() {}
                public static class Moved { public Moved self() { return this; } }
                public static class Closes implements AutoCloseable { public void close() {} }
                public enum Kind { KEPT, LOST }
                public interface Grows { void first(); }
                public interface GainsDefault { void first(); }
                """);
        String after = library("after", """
                @dev.silt.columnar.Internal public void hidden() {}
                public void fails() throws Exception {}
                public void nowOfAnObject() {}
                public long result() { return 0; }
                public void widened(Iterable<?> values) {}
                public static class Base<B> { public B self() { return null; } }
                public static class Moved extends Base<Moved> {}
                public static class Closes { public void close() {} }
                public enum Kind { KEPT, NEW }
                public interface Grows { void first(); void second(); }
                public interface GainsDefault { void first(); default void second() {} }
                """);
        List<String> listing = ApiListing.of(before, "sample");

        assertThat(ApiUses.broken(listing, after))
                .containsOnlyKeys(
                        "sample.Api#gone(): void",
                        "sample.Api#hidden(): void",
                        "sample.Api#fails(): void",
                        "sample.Api#nowOfAnObject(): void; static",
                        "sample.Api#result(): int",
                        "sample.Api.Closes is AutoCloseable",
                        "sample.Api.Kind#LOST: sample.Api.Kind; static",
                        "sample.Api.Grows is implemented by first(): void");
    }

    /** Compiles a class with these members, and returns a class path that has it. */
    private String library(String name, String members) throws IOException {
        Path classes = Files.createDirectory(folder.resolve(name));
        Path source =
                Files.writeString(classes.resolve("Api.java"), "package sample; public class Api {" + members + "}");
        String own = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", own, "-d", classes.toString(), source.toString()))
                .isZero();
        return classes + File.pathSeparator + own;
    }
}
