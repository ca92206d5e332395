package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.aws.AwsOptions;
import dev.silt.aws.glue.GlueCatalog;
import dev.silt.services.Minio;
import dev.silt.services.Moto;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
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
}
