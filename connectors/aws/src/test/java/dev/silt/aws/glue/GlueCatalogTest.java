package dev.silt.aws.glue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.aws.AwsOptions;
import dev.silt.aws.glue.SyncResult.Change;
import dev.silt.services.Minio;
import dev.silt.services.Moto;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableState;
import dev.silt.table.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.GlueClientBuilder;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Crawler;
import software.amazon.awssdk.services.glue.model.Table;

@Tag("services")
@Timeout(180)
class GlueCatalogTest {
    private final Map<String, String> options =
            Minio.endpoint().options("glue.endpoint", Moto.endpoint().url());
    private final SiltContext context = SiltContext.defaults().withStorageOptions(options);
    private final GlueCatalog catalog = GlueCatalog.open(context);
    private final GlueClient glue = client();
    private final String database = "db" + UUID.randomUUID();

    @AfterEach
    void close() {
        catalog.close();
        glue.close();
    }

    @Test
    void theEntryFollowsTheSchema() {
        DeltaTable table = table("Id BIGINT, price DECIMAL(9,2), at STRUCT<x: INT, tags: ARRAY<STRING>>, dt DATE");
        assertThat(catalog.sync(table, database, "Events").change()).isEqualTo(Change.CREATED);
        assertThat(columns(entry().storageDescriptor().columns()))
                .containsExactly("id bigint", "price decimal(9,2)", "at struct<x:int,tags:array<string>>");
        assertThat(columns(entry().partitionKeys())).containsExactly("dt date");
        assertThat(entry().storageDescriptor().location()).isEqualTo(table.location());
        assertThat(entry().storageDescriptor().serdeInfo().parameters()).containsEntry("path", table.location());
        assertThat(entry().parameters())
                .containsEntry("spark.sql.sources.provider", "delta")
                .containsEntry(
                        "spark.sql.sources.schema.part.0",
                        Internals.state(table.snapshot()).metadata().schemaJson());
        assertThat(catalog.sync(table, database, "events").change()).isEqualTo(Change.UNCHANGED);

        TableState state = Internals.state(table.snapshot());
        Transaction.commit(
                Internals.log(table),
                Commit.on(state, "REPLACE COLUMNS")
                        .metadata(state.metadata().withSchema(Sql.schema("Id BIGINT, note STRING, dt DATE"))));
        assertThat(catalog.sync(table, database, "events").change()).isEqualTo(Change.UPDATED);
        assertThat(columns(entry().storageDescriptor().columns())).containsExactly("id bigint", "note string");
    }

    @Test
    void aTableThatSparkRegisteredOpensByNameAndItsEntryFollowsTheSchema() {
        DeltaTable table = table("a INT, dt DATE");
        glue.createDatabase(create -> create.databaseInput(input -> input.name(database)));
        glue.createTable(create -> create.databaseName(database)
                .tableInput(input -> input.name("events")
                        .parameters(Map.of("spark.sql.sources.provider", "DELTA"))
                        .storageDescriptor(storage -> storage.location("s3://lake/db/events-__PLACEHOLDER__")
                                .serdeInfo(serde -> serde.parameters(
                                        Map.of("path", table.location().replace("s3:", "s3a:")))))));
        glue.createTable(create -> create.databaseName(database).tableInput(input -> input.name("view")));
        SiltContext named = context.withCatalog("aws", Map.of("type", "glue"));
        DeltaTable byName = DeltaTable.open("aws." + database + ".Events", named);
        byName.write(List.of(Map.of("a", 1, "b", "new"))).mergeSchema().run();

        assertThat(table.snapshot().version()).isOne();
        assertThat(columns(entry().storageDescriptor().columns())).containsExactly("a int", "b string");
        assertThat(named.catalogs().tables("aws." + database)).containsExactly("events");
        assertThatThrownBy(() -> named.catalogs().drop("aws." + database + ".view"))
                .hasMessageContaining("not a Delta table");
        assertThatThrownBy(() -> DeltaTable.at("aws." + database + ".fresh", named))
                .hasMessageContaining("has no location");

        assertThat(named.catalogs().drop("aws." + database + ".events")).isTrue();
        byName.setProperties(Map.of("owner", "nobody"));
        assertThat(named.catalogs().tables("aws." + database)).isEmpty();
    }

    @Test
    void aWriteByNameCreatesTheTableUnderItsDatabaseAndNeverInADroppedOnesFolder() {
        String parent = Minio.newLocation("s3");
        glue.createDatabase(
                create -> create.databaseInput(input -> input.name(database).locationUri(parent + "/")));
        SiltContext named = context.withCatalog("aws", Map.of("type", "glue"));
        String name = "aws." + database + ".events";
        DeltaTable late = DeltaTable.at(name, named);
        DeltaTable first = DeltaTable.at(name, named);
        first.append(List.of(Map.of("a", 1)));

        assertThat(entry().storageDescriptor().location())
                .isEqualTo(first.location())
                .startsWith(parent + "/events-");
        assertThatThrownBy(() -> late.append(List.of(Map.of("a", 2)))).hasMessageContaining("is in Glue already");
        assertThat(late.exists()).isFalse();
        named.catalogs().drop(name);
        assertThat(DeltaTable.at(name, named).exists()).isFalse();
        named.catalogs().register(name, first.location());
        assertThat(DeltaTable.open(name, named).location()).isEqualTo(first.location());
        assertThat(named.catalogs().schemas("aws")).contains(database);
        assertThat(named.catalogs().createSchema("aws." + database)).isFalse();
    }

    @Test
    void aFolderOnS3IsACatalogToo() {
        SiltContext named = context.withCatalog("lake", Map.of("type", "folder", "path", Minio.newLocation("s3")));
        DeltaTable.at("lake.sales.orders", named).append(List.of(Map.of("a", 1)));
        DeltaTable.at("lake.sales.returns", named).append(List.of(Map.of("a", 1)));
        named.catalogs().drop("lake.sales.returns");

        assertThat(named.catalogs().schemas("lake")).containsExactly("sales");
        assertThat(named.catalogs().tables("lake.sales")).containsExactly("orders");
    }

    @Test
    void anotherTablesEntryIsLeftAlone() {
        DeltaTable first = table("a INT, dt DATE");
        catalog.sync(first, database, "events");
        assertThatThrownBy(() -> catalog.sync(table("b INT, dt DATE"), database, "events"))
                .hasMessageContaining("is in Glue already");
        assertThat(entry().storageDescriptor().location()).isEqualTo(first.location());
    }

    @Test
    void sparksEntryIsKnownByItsSerdesPath() {
        DeltaTable table = table("a INT, dt DATE");
        String path = table.location().replace("s3://", "s3a://");
        glue.createDatabase(create -> create.databaseInput(input -> input.name(database)));
        glue.createTable(create -> create.databaseName(database)
                .tableInput(input -> input.name("events")
                        .parameters(Map.of("spark.sql.sources.provider", "DELTA"))
                        .storageDescriptor(storage -> storage.location("s3://warehouse/events-__PLACEHOLDER__")
                                .serdeInfo(serde -> serde.parameters(Map.of("path", path))))));

        assertThatThrownBy(() -> catalog.sync(table("b INT, dt DATE"), database, "events"))
                .hasMessageContaining("is in Glue already");
        assertThat(catalog.sync(table, database, "events").change()).isEqualTo(Change.UPDATED);

        assertThat(entry().storageDescriptor().location()).isEqualTo(table.location());
        assertThat(entry().storageDescriptor().serdeInfo().parameters()).containsEntry("path", path);
        assertThat(catalog.sync(table, database, "events").change()).isEqualTo(Change.UNCHANGED);
    }

    @Test
    void warnsOfWhatAthenaIsNotKnownToRead() {
        assertThat(catalog.sync(table("at TIMESTAMP_NTZ, dt DATE"), database, "events")
                        .warnings())
                .anyMatch(warning -> warning.contains("timestampNtz"));
    }

    @Test
    void createsANativeDeltaCrawler() {
        DeltaTable table = table("a INT, dt DATE");
        assertThat(catalog.createCrawler(table, database, database, "crawling", null))
                .isEqualTo(Change.CREATED);
        Crawler crawler = glue.getCrawler(get -> get.name(database)).crawler();
        assertThat(crawler.databaseName()).isEqualTo(database);
        assertThat(crawler.targets().deltaTargets()).singleElement().satisfies(target -> {
            assertThat(target.deltaTables()).containsExactly(table.location() + "/");
            assertThat(target.createNativeDeltaTable()).isTrue();
            assertThat(target.writeManifest()).isFalse();
        });
        assertThatThrownBy(() -> catalog.createCrawler(table("b INT, dt DATE"), database, database, "crawling", null))
                .hasMessageContaining("for other data");
    }

    private DeltaTable table(String ddl) {
        return DeltaTable.create(Minio.newLocation("s3"), ddl)
                .context(context)
                .partitionBy("dt")
                .run();
    }

    private Table entry() {
        return glue.getTable(get -> get.databaseName(database).name("events")).table();
    }

    private GlueClient client() {
        GlueClientBuilder builder = GlueClient.builder();
        AwsOptions.of(options).configure(builder, "glue.endpoint");
        return builder.build();
    }

    private static List<String> columns(List<Column> columns) {
        return columns.stream()
                .map(column -> column.name() + " " + column.type())
                .toList();
    }
}
