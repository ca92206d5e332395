package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.names.CatalogSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables by name, in a folder catalog. */
class CatalogsTest {
    @TempDir
    Path root;

    @TempDir
    Path elsewhere;

    private SiltContext context;
    private Catalogs catalogs;

    @BeforeEach
    void addCatalog() {
        context = SiltContext.defaults().withCatalog("lake", Map.of("type", "folder", "path", root.toString()));
        catalogs = context.catalogs();
    }

    private static List<Map<String, Long>> row(long id) {
        return List.of(Map.of("id", id));
    }

    private List<Long> ids(String table) {
        return Tables.rows(DeltaTable.open(table, context).snapshot().scan()).stream()
                .map(row -> (Long) ((Map<?, ?>) row).get("id"))
                .sorted()
                .toList();
    }

    @Test
    void aWriteCreatesATableThatItsNameFindsInAnyCase() {
        DeltaTable table = DeltaTable.at("lake.sales.Orders", context);
        assertThat(catalogs.location("lake.sales.orders")).isEmpty();
        table.append(row(1));

        assertThat(table.location()).isEqualTo(root.resolve("sales/orders").toString());
        assertThat(ids("LAKE.Sales.orders")).containsExactly(1L);
        assertThat(catalogs.schemas("lake")).containsExactly("sales");
        assertThat(catalogs.tables("lake.sales")).containsExactly("orders");
    }

    @Test
    void theTablesOfAnExistingLakeHaveNamesAndOtherFoldersDoNot() throws IOException {
        DeltaTable.at(root + "/sales/orders").append(row(1));
        Files.createDirectories(root.resolve("sales/exports"));

        assertThat(catalogs.tables("lake.sales")).containsExactly("orders");
        assertThat(catalogs.drop("lake.sales.orders")).isTrue();
        assertThat(catalogs.tables("lake.sales")).isEmpty();
    }

    @Test
    void dropKeepsTheFilesAndTheNextTableOfThatNameStartsEmpty() {
        DeltaTable first = DeltaTable.at("lake.sales.orders", context);
        first.append(row(1));
        assertThat(catalogs.drop("lake.sales.orders")).isTrue();
        assertThat(catalogs.drop("lake.sales.orders")).isFalse();
        assertThatThrownBy(() -> ids("lake.sales.orders")).isInstanceOf(TableNotFoundException.class);

        DeltaTable.at("lake.sales.orders", context).append(row(2));
        catalogs.register("lake.sales.old", first.location());

        assertThat(ids("lake.sales.orders")).containsExactly(2L);
        assertThat(ids("lake.sales.old")).containsExactly(1L);
        assertThat(catalogs.tables("lake.sales")).containsExactly("old", "orders");
    }

    @Test
    void twoCreatorsOfOneNameWriteOneTable() {
        DeltaTable one = DeltaTable.at("lake.sales.orders", context);
        DeltaTable other = DeltaTable.at("lake.sales.orders", context);
        one.append(row(1));
        other.append(row(2));

        assertThat(ids("lake.sales.orders")).containsExactly(1L, 2L);
    }

    @Test
    void aCreatorCommitsNothingIfItsNameHasGoneToAnotherTable() {
        DeltaTable late = DeltaTable.at("lake.sales.orders", context);
        DeltaTable.at(elsewhere.toString()).append(row(1));
        catalogs.register("lake.sales.orders", elsewhere.toString());

        assertThatThrownBy(() -> late.append(row(2))).hasMessageContaining("Another writer has just created");
        assertThat(late.exists()).isFalse();
        assertThat(ids("lake.sales.orders")).containsExactly(1L);
        assertThatThrownBy(() -> catalogs.register("lake.sales.orders", elsewhere.toString()))
                .hasMessageContaining("already");
        assertThatThrownBy(() -> catalogs.register("lake.sales.none", root + "/none"))
                .isInstanceOf(TableNotFoundException.class);
    }

    @Test
    void aCatalogCanBeMoved() throws IOException {
        DeltaTable.at("lake.sales.orders", context).append(row(1));
        Path moved = elsewhere.resolve("moved");
        Files.move(root, moved);
        context = context.withCatalog("lake", Map.of("type", "folder", "path", moved.toString()));

        assertThat(ids("lake.sales.orders")).containsExactly(1L);
    }

    @Test
    void aMistypedNameMakesNoFolder() {
        assertThatThrownBy(() -> DeltaTable.at("laek.sales.orders", context))
                .hasMessageContainingAll("no catalog called laek, only lake", "./laek.sales.orders");
        assertThatThrownBy(() -> DeltaTable.at("lake.orders", context)).hasMessageContaining("catalog.schema.table");
        assertThatThrownBy(() -> DeltaTable.at("lake._catalog.orders", context)).hasMessageContaining("hidden");
        for (String folder : List.of("./lake.sales.orders", "data/lake.sales.orders", "orders.delta", "lake")) {
            assertThat(DeltaTable.at(folder, context).location())
                    .isEqualTo(Path.of(folder).toAbsolutePath().normalize().toString());
        }
    }

    @Test
    void aFolderThatIsCalledLikeANameOpensUnlessItCouldBeEither() throws IOException {
        Path folder = Files.createDirectory(Path.of("events.v1.t" + UUID.randomUUID()));
        try {
            assertThat(DeltaTable.at(folder.toString(), context).name()).isEmpty();
            assertThatThrownBy(() -> DeltaTable.at(folder.toString(), context.withCatalog("events", Map.of())))
                    .hasMessageContaining("is both a name");
        } finally {
            Files.delete(folder);
        }
    }

    @Test
    void theEnvironmentOverridesTheFileAndAddsCatalogs() throws IOException {
        Path file = Files.writeString(
                elsewhere.resolve("s.properties"),
                "\uFEFFcatalog.My-Lake.type=unity\r\ncatalog.my-lake.token=old \ncatalog.my-lake.storage.s3.pathStyle=true\n");

        assertThat(CatalogSettings.read(
                        null,
                        Map.of(
                                "SILT_SETTINGS", file.toString(),
                                "SILT_CATALOG_MY_LAKE_TOKEN", "new",
                                "SILT_CATALOG_MY_TYPE", "unity",
                                "SILT_CATALOG_MY_CLIENT_ID", "id")))
                .isEqualTo(Map.of(
                        "my-lake", Map.of("type", "unity", "token", "new", "storage.s3.pathStyle", "true"),
                        "my", Map.of("type", "unity", "client-id", "id")));
    }

    @Test
    void wrongSettingsAreRefusedWithoutTheirValues() throws IOException {
        Path file = Files.writeString(elsewhere.resolve("s.properties"), "catalog.a.token=\nhunter2\n");
        assertThatThrownBy(() -> context.withCatalogSettings(file))
                .hasMessageContaining("catalog.NAME.SETTING=VALUE")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> context.withCatalog("a", Map.of("type", "folder", "token", "hunter2"))
                        .catalogs()
                        .schemas("a"))
                .hasMessageContaining("has no setting token")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> context.withCatalogSettings(elsewhere.resolve("missing")))
                .hasMessageContaining("missing");
    }
}
