package dev.silt.table.log;

import static dev.silt.table.testing.LogFixture.SCHEMA;
import static dev.silt.table.testing.LogFixture.append;
import static dev.silt.table.testing.LogFixture.createTable;
import static dev.silt.table.testing.LogFixture.files;
import static dev.silt.table.testing.LogFixture.metadata;
import static dev.silt.table.testing.LogFixture.overwrite;
import static dev.silt.table.testing.LogFixture.paths;
import static dev.silt.table.testing.LogFixture.writeCommit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.TimestampNTZType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeaturesTest {
    @TempDir
    Path folder;

    @Test
    void aNewTableHasTheLowestProtocolThatItsSchemaAndPropertiesAllow() {
        FieldMetadata generated = FieldMetadata.builder()
                .putString("delta.generationExpression", "id")
                .build();
        assertThat(protocolFor(metadata("delta.appendOnly", "true", "delta.somethingNew", "1")))
                .isEqualTo(TableProtocol.BASIC);
        assertThat(protocolFor(metadata().withSchema(SCHEMA.add("g", LongType.LONG, true, generated))))
                .isEqualTo(new TableProtocol(1, 4, List.of(), List.of()));
        assertThat(protocolFor(
                        metadata().withSchema(SCHEMA.add("t", new ArrayType(TimestampNTZType.TIMESTAMP_NTZ, true)))))
                .isEqualTo(new TableProtocol(
                        3, 7, List.of("timestampNtz"), List.of("appendOnly", "invariants", "timestampNtz")));
        assertThat(protocolFor(metadata("delta.feature.domainMetadata", "supported")))
                .isEqualTo(new TableProtocol(1, 7, List.of(), List.of("appendOnly", "invariants", "domainMetadata")));
    }

    @Test
    void anUpgradeKeepsWhatTheOldVersionImplied() {
        TableProtocol raised =
                Protocols.raise(new TableProtocol(1, 4, List.of(), List.of()), metadata(), Set.of("deletionVectors"));
        assertThat(raised.readerFeatures()).containsExactly("deletionVectors");
        assertThat(raised.writerFeatures())
                .containsExactlyInAnyOrder(
                        "appendOnly",
                        "invariants",
                        "checkConstraints",
                        "changeDataFeed",
                        "generatedColumns",
                        "deletionVectors");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 6, 7})
    void columnMappingRaisesTheReaderVersionWhateverTheWriterVersion(int writer) {
        TableProtocol before = new TableProtocol(1, writer, List.of(), List.of());

        TableProtocol raised = Protocols.raise(before, metadata("delta.columnMapping.mode", "name"), Set.of());

        assertThat(raised.minReaderVersion()).isEqualTo(2);
        assertThat(raised.minWriterVersion()).isEqualTo(Math.max(5, writer));
        assertThat(Protocols.raise(before, metadata(), Set.of())).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "delta.enableIcebergCompatV1,true,icebergCompatV1",
        "delta.enableIcebergCompatV2,true,icebergCompatV2",
        "delta.universalFormat.enabledFormats,iceberg,UniForm",
        "delta.feature.catalogManaged,supported,catalogManaged",
        "delta.checkpointInterval,0,delta.checkpointInterval",
        "delta.minWriterVersion,8,writer version 8"
    })
    void aTableThatCannotBeUpheldIsNotCreated(String key, String value, String named) {
        assertThatThrownBy(() -> createTable(folder, key, value))
                .isInstanceOf(SiltException.class)
                .hasMessageContaining(named);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anUnknownFeatureIsRefusedByNameForWritingOrReading() throws IOException {
        TableLog log = createTable(folder);
        TableState stale = log.latest();
        writeCommit(
                folder, 1, "{'protocol':{'minReaderVersion':1,'minWriterVersion':7,'writerFeatures':['teleport']}}");
        assertThatThrownBy(
                        () -> Transaction.commit(log, Commit.on(stale, "WRITE").add(files("a"))))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("teleport");
        assertThatThrownBy(log::checkpoint).hasMessageContaining("teleport");
        assertThat(log.latest().files()).isEmpty();

        writeCommit(
                folder,
                2,
                "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['x'],'writerFeatures':['x']}}");
        assertThatThrownBy(log::latest)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("feature x");
    }

    @Test
    void rowsCanBeAddedAndMovedButNotRemoved() {
        String named = "appendOnly";
        TableLog log = createTable(folder, "delta.appendOnly", "true");
        TableState state = append(log, "a");
        assertThatThrownBy(state::checkRowsRemovable).hasMessageContaining(named);
        assertThatThrownBy(() -> Transaction.commit(log, overwrite(state, "b"))).hasMessageContaining(named);
        Transaction.commit(
                log,
                Commit.on(state, "OPTIMIZE")
                        .dataChange(false)
                        .remove(state.files())
                        .add(files("c")));
        assertThat(paths(log.latest())).containsExactly("c");
    }

    private static TableProtocol protocolFor(TableMetadata metadata) {
        return Protocols.raise(TableProtocol.BASIC, metadata, Set.of());
    }
}
