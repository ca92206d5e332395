package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.TypeWidening;
import dev.silt.table.sql.Sql;
import dev.silt.table.testing.LogFixture;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.types.TypeWideningChecker;
import io.delta.kernel.internal.util.ColumnMapping.ColumnMappingMode;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Silt keeps its own copies of these rules, so that a write need not load Kernel's. They must agree. */
class KernelRulesTest {
    private static final StructType NESTED =
            Sql.schema("id BIGINT, s STRUCT<a: INT, b: ARRAY<STRUCT<c: STRING>>>, m MAP<STRING, STRUCT<d: DATE>>");

    private static final List<UnaryOperator<TableMetadata>> USES = List.of(
            table -> table.withProperty("delta.appendOnly", "true"),
            table -> table.withProperty("delta.constraints.positive", "id > 0"),
            table -> table.withProperty("delta.enableChangeDataFeed", "true"),
            table -> table.withProperty("delta.columnMapping.mode", "name"),
            table -> table.withProperty("delta.enableDeletionVectors", "true"),
            table -> table.withProperty("delta.enableRowTracking", "true"),
            table -> table.withProperty("delta.enableInCommitTimestamps", "true"),
            table -> table.withProperty("delta.enableTypeWidening", "true"),
            table -> table.withProperty("delta.checkpointPolicy", "v2"),
            table -> table.withSchema(table.schema().add("local", TimestampNTZType.TIMESTAMP_NTZ)),
            table -> table.withSchema(GeneratedColumns.define(table.schema(), "twice", Sql.expression("id * 2"))));

    private static Metadata kernels(TableMetadata table) {
        return new Metadata(
                table.id(),
                Optional.empty(),
                Optional.empty(),
                new Format(),
                table.schemaJson(),
                table.schema(),
                VectorUtils.buildArrayValue(List.of(), StringType.STRING),
                Optional.empty(),
                VectorUtils.stringStringMapValue(table.configuration()));
    }

    private static Protocol kernels(TableProtocol protocol) {
        return new Protocol(
                protocol.minReaderVersion(),
                protocol.minWriterVersion(),
                Set.copyOf(protocol.readerFeatures()),
                Set.copyOf(protocol.writerFeatures()));
    }

    @Test
    void everyCombinationOfFeaturesGetsTheProtocolThatKernelAsksFor() {
        for (int chosen = 0; chosen < 1 << USES.size(); chosen++) {
            TableMetadata table = LogFixture.metadata();
            for (int use = 0; use < USES.size(); use++) {
                table = (chosen >> use & 1) == 1 ? USES.get(use).apply(table) : table;
            }
            Protocol basic = kernels(TableProtocol.BASIC);
            Protocol expected = TableFeatures.autoUpgradeProtocolBasedOnMetadata(kernels(table), List.of(), basic)
                    .map(upgrade -> upgrade._1)
                    .orElse(basic);
            Protocol silts = kernels(Protocols.raise(TableProtocol.BASIC, table, Set.of()));
            assertThat(TableFeatures.autoUpgradeProtocolBasedOnMetadata(kernels(table), List.of(), silts))
                    .as("%s", table)
                    .isEmpty();
            // Like Spark, Silt prefers an old writer version to a list of features, so that old engines can write.
            if (silts.supportsWriterFeatures()) {
                assertThat(silts).as("%s", table).isEqualTo(expected);
            } else {
                assertThat(expected.getExplicitlySupportedFeatures()).allMatch(TableFeature::isLegacyFeature);
                assertThat(silts.getMinWriterVersion())
                        .isEqualTo(expected.getImplicitlyAndExplicitlySupportedFeatures().stream()
                                .mapToInt(TableFeature::minWriterVersion)
                                .max()
                                .orElseThrow());
            }
        }
    }

    @Test
    void eachFeatureThatSiltWritesIsListedAsKernelListsIt() {
        int written = 0;
        for (TableFeature feature : TableFeatures.TABLE_FEATURES) {
            TableMetadata table = LogFixture.metadata();
            TableProtocol silts = Protocols.raise(
                    new TableProtocol(3, 7, List.of(), List.of()), table, Set.of(feature.featureName()));
            if (catchThrowable(() -> Features.checkWritable(silts, table, "t")) == null) {
                Protocol expected = new Protocol(3, 7).withFeature(feature);
                assertThat(silts.readerFeatures().contains(feature.featureName()))
                        .as(feature.featureName())
                        .isEqualTo(feature.isReaderWriterFeature());
                assertThat(expected.getWriterFeatures())
                        .as(feature.featureName())
                        .containsAll(silts.writerFeatures());
                written++;
            }
        }
        assertThat(written).isGreaterThan(15);
    }

    @Test
    void theSameTypesWiden() {
        List<DataType> types = Sql.schema(
                        "a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE, h DATE, i TIMESTAMP, j TIMESTAMP_NTZ, k STRING, l BINARY")
                .fields()
                .stream()
                .map(StructField::getDataType)
                .collect(Collectors.toCollection(ArrayList::new));
        for (int precision : new int[] {3, 5, 9, 10, 11, 12, 18, 19, 20, 21, 22, 38}) {
            IntStream.of(0, 1, 2, 3).forEach(scale -> types.add(new DecimalType(precision, scale)));
        }
        for (DataType from : types) {
            for (DataType to : types) {
                if (!from.equals(to)) {
                    assertThat(TypeWidening.allows(from, to))
                            .as("%s to %s", from, to)
                            .isEqualTo(TypeWideningChecker.isWideningSupported(from, to));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NAME", "ID"})
    void columnsHaveTheSameStoredNamesAndIds(ColumnMappingMode mode) {
        TableMetadata empty = LogFixture.metadata().withSchema(new StructType());
        TableMetadata table = ColumnMapping.assign(
                empty, empty.withSchema(NESTED).withProperty("delta.columnMapping.mode", mode.value));

        // Kernel finds no column without a name or an id, and no other maximum.
        assertThat(io.delta.kernel.internal.util.ColumnMapping.updateColumnMappingMetadataIfNeeded(
                        kernels(table), true))
                .isEmpty();
        assertThat(new ColumnMapping(table).forReading(table.schema()))
                .isEqualTo(io.delta.kernel.internal.util.ColumnMapping.convertToPhysicalSchema(
                        table.schema(), table.schema(), mode));
    }

    @Test
    void theSameChangesOfMappingModeAreAllowed() {
        for (ColumnMappingMode from : ColumnMappingMode.values()) {
            for (ColumnMappingMode to : ColumnMappingMode.values()) {
                TableMetadata before = LogFixture.metadata("delta.columnMapping.mode", from.value);
                TableMetadata after = before.withProperty("delta.columnMapping.mode", to.value);
                Throwable kernels =
                        catchThrowable(() -> io.delta.kernel.internal.util.ColumnMapping.verifyColumnMappingChange(
                                before.configuration(), after.configuration()));
                assertThat(catchThrowable(() -> ColumnMapping.assign(before, after)) == null)
                        .as("%s to %s", from, to)
                        .isEqualTo(kernels == null);
            }
        }
    }
}
