package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.aws.AwsOptions;
import dev.silt.aws.glue.GlueCatalog;
import dev.silt.services.Minio;
import dev.silt.services.Moto;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.GlueClientBuilder;
import software.amazon.awssdk.services.glue.model.Column;

@Tag("services")
class TutorialOnS3Test {
    @Test
    void everyStepGivesItsResultAndGlueFollowsTheSchema() throws IOException {
        Map<String, String> options =
                Minio.endpoint().options("glue.endpoint", Moto.endpoint().url());
        SiltContext context = SiltContext.defaults().withStorageOptions(options);
        String lake = Minio.newLocation("s3");
        GlueClientBuilder client = GlueClient.builder();
        AwsOptions.of(options).configure(client, "glue.endpoint");
        List<Boolean> hadAlert = new ArrayList<>();

        try (GlueCatalog catalog = GlueCatalog.open(context);
                GlueClient glue = client.build()) {
            Tutorial.check(lake, context, statement -> {
                if (statement.matches("(?s)-- (5|6|12)\\..*")) {
                    catalog.sync(DeltaTable.open(lake + "/iot", context), "tutorial", "iot");
                    hadAlert.add(glue
                            .getTable(get -> get.databaseName("tutorial").name("iot"))
                            .table()
                            .storageDescriptor()
                            .columns()
                            .stream()
                            .map(Column::name)
                            .anyMatch("alert"::equals));
                }
            });
        }

        assertThat(hadAlert).containsExactly(false, true, false);
    }

    @Test
    void aTableIsClonedToS3AndBack(@TempDir Path folder) throws IOException {
        Lake lake = new Lake(
                folder,
                SiltContext.defaults().withStorageOptions(Minio.endpoint().options()));
        String backup = "delta.`" + Minio.newLocation("s3") + "`";
        String refresh = "CREATE OR REPLACE TABLE " + backup + " DEEP CLONE t";
        lake.run(
                "CREATE TABLE t LOCATION 'LAKE/t' TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id, md5(string(id)) v FROM range(600000); "
                        + refresh);

        assertThat(lake.run("DELETE FROM t WHERE id < 10; " + refresh).get(0))
                .as("one file removed, and its deletion vector copied")
                .matches("1, \\d+, 1, 1, 1, \\d+");
        lake.gives(
                "CREATE TABLE back CLONE " + backup
                        + " LOCATION 'LAKE/back'; SELECT count_if(v = md5(string(id))), min(id) FROM back",
                "599990, 10");
    }
}
