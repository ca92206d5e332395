package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.services.Minio;
import dev.silt.services.Moto;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("services")
class GlueCommandTest {
    @Test
    void writesATableOnS3AndPutsItIntoTheCatalog() {
        String table = Minio.newLocation("s3") + "/Web-Logs";
        Silt.run("id\n1\n", false, onLoopback("write", table, "-")).succeeded();

        Silt sync = Silt.run(onLoopback("glue", "sync", table, "--database", "lake"));
        assertThat(sync.out()).isEqualTo("lake.web_logs is created, with the schema of version 0.\n");
        assertThat(sync.err()).contains("silt.plainEncodings");
        assertThat(Silt.ok(onLoopback("glue", "crawler", table, "--database", "lake", "--role", "crawling", "--json")))
                .contains("\"change\":\"created\"");
        assertThat(Silt.run(onLoopback("glue", "crawler", table, "--database", "lake"))
                        .status())
                .isEqualTo(2);
    }

    private static Object[] onLoopback(String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        Minio.endpoint()
                .options("glue.endpoint", Moto.endpoint().url())
                .forEach((key, value) -> all.addAll(List.of("--storage-option", key + "=" + value)));
        return all.toArray();
    }
}
