package dev.silt.table;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Transaction;
import dev.silt.table.sql.Sql;
import dev.silt.table.testing.LogFixture;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterTest {
    @TempDir
    Path folder;

    private DeltaTable table(String ddl, Object[]... rows) {
        DeltaTable table = DeltaTable.create(folder.toString(), ddl).run();
        table.append(batch(ddl, rows));
        return table;
    }

    private static Batch batch(String ddl, Object[]... rows) {
        return Rows.batch(Sql.schema(ddl), rows);
    }

    private static void assertRefused(AlterBuilder change, String... parts) {
        assertThatThrownBy(change::run).isInstanceOf(SiltException.class).hasMessageContainingAll(parts);
    }

    @Test
    void aRenameKeepsValuesPartitionsOrderAndStatistics() {
        DeltaTable table = DeltaTable.create(folder.toString(), Tables.Item.class)
                .partitionBy("part")
                .sortBy("id DESC")
                .run();
        table.append(List.of(item(1, "a"), item(2, "b")));
        assertRefused(table.alter().renameColumn("id", "key"), "column mapping");

        table.alter()
                .setProperty("delta.columnMapping.mode", "name")
                .renameColumn("id", "key")
                .renameColumn("PART", "id")
                .run();
        table.write(batch("key LONG, id STRING, value STRING", row(3L, "a", "v3")))
                .overwritePartitions()
                .run();

        assertThat(table.snapshot().properties()).containsEntry("silt.sortBy", SqlText.name("key") + " DESC");
        assertThat(table.snapshot().partitionColumns()).containsExactly("id");
        assertThat(Tables.rows(table.snapshot().scan().select("key", "id")))
                .containsExactlyInAnyOrder(Map.of("key", 2L, "id", "b"), Map.of("key", 3L, "id", "a"));
        assertThat(table.snapshot().scan().where("key = 2").explain().filesSkipped())
                .isOne();
        assertRefused(table.alter().dropColumn("id"), "partitioned by it");
        assertRefused(table.alter().unsetProperties("delta.columnMapping.mode"), "from name to none");
    }

    @Test
    void aColumnThatIsDroppedAndAddedAgainIsEmpty() {
        DeltaTable table = table("id INT, s STRUCT<a: INT, b: INT>", row(1, Map.of("a", 2, "b", 3)));

        table.alter()
                .setProperty("delta.columnMapping.mode", "name")
                .dropColumn("s.a")
                .addFields("s", Sql.schema("a STRING"))
                .moveColumn("s", null)
                .run();

        assertThat(Tables.rows(table.snapshot().scan())).hasToString("[{s={b=3, a=null}, id=1}]");
        assertRefused(table.alter().addColumns("ID INT"), "same name");
        assertRefused(table.alter().addColumns("n INT NOT NULL"), "NOT NULL");
    }

    @Test
    void aConstraintHoldsForOldRowsNewRowsAndUpdates() {
        DeltaTable table = table("id INT, n INT", row(1, 5), row(2, null));
        assertRefused(table.alter().addConstraint("positive", "n > 0"), "positive", "n is null");
        assertRefused(table.alter().setProperty("delta.constraints.c", "id > 1"), "Add it as a constraint");

        long version = table.alter().addConstraint("small", "id < 10").run();

        assertThatThrownBy(() -> table.append(batch("id INT", row(3), row(10))))
                .isInstanceOf(BadRowException.class)
                .hasMessageContainingAll("row 2", "small", "id is 10");
        assertThatThrownBy(() -> table.update().set("id = id * 5").run()).hasMessageContaining("small");
        assertRefused(
                table.alter().setProperty("delta.columnMapping.mode", "name").renameColumn("id", "x"), "small");
        assertThat(table.snapshot().version()).isEqualTo(version);
        table.alter().dropConstraint("SMALL").run();
        assertThat(table.append(batch("id INT", row(10))).rows()).isOne();
    }

    @Test
    void anAppendDoesNotSlipPastAConstraintThatWasAddedMeanwhile() {
        DeltaTable table = table("id INT", row(1));

        assertThatThrownBy(() -> table.write(batch("id INT", row(50)))
                        .onProgress(unused -> DeltaTable.open(folder)
                                .alter()
                                .addConstraint("small", "id < 10")
                                .run())
                        .run())
                .isInstanceOf(ConflictException.class);

        assertThat(table.snapshot().scan().count()).isOne();
    }

    @Test
    void invariantsAndDeclaredLengthsAreChecked() {
        StructType schema = new StructType()
                .add(
                        "n",
                        IntegerType.INTEGER,
                        true,
                        noted("delta.invariants", "{\"expression\":{\"expression\":\"n > 3\"}}"))
                .add(
                        "m",
                        Sql.type("MAP<STRING, STRING>"),
                        true,
                        noted("__CHAR_VARCHAR_TYPE_STRING", "map<string,varchar(2)>"));
        DeltaTable table = DeltaTable.create(folder.toString(), schema).run();
        String ddl = "n INT, m MAP<STRING, STRING>";

        assertThat(table.append(batch(ddl, row(4, Map.of("long key", "éé")), row(5, null)))
                        .rows())
                .isEqualTo(2);
        assertThatThrownBy(() -> table.append(batch(ddl, row(3, null)))).hasMessageContaining("invariant of \"n\"");
        assertThatThrownBy(() -> table.append(batch(ddl, row(4, Map.of()), row(4, Map.of("k", "abc")))))
                .hasMessageContainingAll("row 2", "VARCHAR(2)");
    }

    @Test
    void mapKeysThatBecomeEqualAreRefused() {
        DeltaTable table = table("m MAP<BIGINT, STRING>");

        assertThatThrownBy(() -> table.append(List.of(Map.of("m", Map.of(1, "a", 1L, "b")))))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("key 1 twice");
    }

    @Test
    void onlyAWideningChangesAType() {
        DeltaTable table = table("n INT, a ARRAY<FLOAT>", row(7, List.of(0.5f)));
        assertRefused(table.alter().changeType("n", "BIGINT"), "delta.enableTypeWidening");
        table.setProperties(Map.of("delta.enableTypeWidening", "true"));
        assertRefused(table.alter().changeType("n", "STRING"), "not a widening");
        assertRefused(table.alter().changeType("n", "DECIMAL(9,0)"), "not a widening");

        table.alter()
                .changeType("n", "BIGINT")
                .changeType("a.element", "DOUBLE")
                .run();

        assertThat(Tables.rows(table.snapshot().scan())).containsExactly(Map.of("n", 7L, "a", List.of(0.5)));
        assertThat(Internals.state(table.snapshot()).metadata().schemaJson())
                .contains("{\"fieldPath\":\"element\",\"fromType\":\"float\",\"toType\":\"double\"}");
    }

    @Test
    void propertiesThatAreNotNamedAreKept() {
        DeltaTable table = table("id INT");
        table.setProperties(Map.of("mine", "1", "Mine", "2", "delta.appendOnly", "true"));

        long version = table.alter().unsetProperties("mine", "delta.APPENDONLY").run();

        assertThat(table.snapshot().properties()).isEqualTo(Map.of("Mine", "2"));
        assertThat(table.alter().unsetProperties("mine").run()).isEqualTo(version);
    }

    @Test
    void clusteringNeedsStatisticsAndItsColumns() {
        DeltaTable table = table("id INT, flag BOOLEAN, n INT");
        assertRefused(table.alter().clusterBy("flag"), "\"flag\"", "statistics");
        table.alter()
                .setProperty("delta.columnMapping.mode", "name")
                .clusterBy("N")
                .renameColumn("n", "m")
                .run();

        assertThat(table.snapshot().clusteringColumns()).containsExactly("m");
        assertRefused(table.alter().dropColumn("m"), "clustered by");
        assertRefused(table.alter().setProperty("delta.dataSkippingNumIndexedCols", "1"), "statistics");
        table.alter().clusterBy().dropColumn("m").run();
        assertThat(table.snapshot().clusteringColumns()).isEmpty();
    }

    private static FieldMetadata noted(String key, String value) {
        return FieldMetadata.builder().putString(key, value).build();
    }

    @Test
    void aStoredFormulaCannotDependOnTheTime(@TempDir Path own) {
        assertThatThrownBy(() -> DeltaTable.create(own.toString(), "id INT")
                        .partitionBy("day = current_date()")
                        .run())
                .hasMessageContaining("cannot depend on the time");
        DeltaTable table = DeltaTable.create(own.toString(), "ts TIMESTAMP").run();
        assertThatThrownBy(() -> table.alter().addConstraint("past", "ts <= now()"))
                .hasMessageContaining("cannot depend on the time");
    }

    @Test
    void thePreviewOfTypeWideningAllowsLessAndNotesTheVersion() {
        DeltaTable preview = widenable("typeWidening-preview");

        assertThatThrownBy(() -> preview.alter().changeType("n", "BIGINT").run())
                .hasMessageContaining("typeWidening-preview allows only");
        preview.alter().changeType("n", "INT").run();

        assertThat(Internals.state(preview.snapshot()).metadata().schemaJson()).contains("\"tableVersion\":2");

        preview.alter()
                .setProperty("delta.feature.typeWidening", "supported")
                .changeType("n", "BIGINT")
                .run();
        assertThat(preview.snapshot().schema().get("n").getDataType()).isEqualTo(LongType.LONG);
    }

    @Test
    void aTableThatSupportsIcebergIsWidenedOnlyAsIcebergAllows() {
        DeltaTable iceberg = widenable("icebergCompatV2");

        assertThatThrownBy(() -> iceberg.alter().changeType("n", "DOUBLE").run())
                .hasMessageContaining("icebergCompatV2 allows only");
        iceberg.alter().changeType("n", "BIGINT").run();

        assertThat(Internals.state(iceberg.snapshot()).metadata().schemaJson())
                .contains("toType")
                .doesNotContain("tableVersion");
    }

    private DeltaTable widenable(String feature) {
        DeltaTable created = DeltaTable.create(folder.resolve(feature).toString(), "n SMALLINT")
                .property("delta.feature." + feature, "supported")
                .run();
        created.alter().setProperty("delta.enableTypeWidening", "true").run();
        return created;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ARRAY<STRUCT<x: INT NOT NULL>> | c.element.x",
                "MAP<STRING, STRUCT<s: STRUCT<x: INT NOT NULL>>> | c.value.s.x",
                "STRUCT<m: MAP<STRUCT<x: INT NOT NULL>, INT>> | c.m.key.x"
            })
    void notNullInsideACollectionIsRefusedUnlessTheTableHasItAlready(String type, String path) {
        Path place = folder.resolve("nested");
        assertThatThrownBy(
                        () -> DeltaTable.create(place.toString(), "c " + type).run())
                .hasMessageContainingAll(path, "NOT NULL inside an array or a map");

        Transaction.commit(
                LogFixture.open(place),
                Commit.create(LogFixture.metadata().withSchema(Sql.schema("c " + type)), "CREATE TABLE"));
        DeltaTable old = DeltaTable.open(place);

        assertThatThrownBy(() -> old.alter().addColumns("d " + type).run()).hasMessageContaining("NOT NULL inside");
        old.alter().addColumns("d INT").run();
        old.alter().dropNotNull(path).run();
        assertThat(Internals.state(old.snapshot()).metadata().schemaJson()).doesNotContain("\"nullable\":false");
    }
}
