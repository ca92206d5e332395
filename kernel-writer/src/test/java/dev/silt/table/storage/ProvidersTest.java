package dev.silt.table.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.credentials.StorageCredentials;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProvidersTest {
    private record Serving(String schemes, boolean isLastResort) implements StorageProvider {
        @Override
        public boolean supports(String scheme) {
            return scheme.matches(schemes);
        }

        @Override
        public Storage open(String location, Map<String, String> options) {
            throw new AssertionError("The table was opened.");
        }
    }

    private final StorageProvider hadoop = new Serving(".*", true);
    private final StorageProvider gcs = new Serving("gs", false);

    @Test
    void aNativeConnectorWinsOverHadoopsInEitherOrder() {
        assertThat(Providers.serving("gs", List.of(hadoop, gcs))).isEqualTo(gcs);
        assertThat(Providers.serving("gs", List.of(gcs, hadoop))).isEqualTo(gcs);
        assertThat(Providers.serving("hdfs", List.of(hadoop, gcs))).isEqualTo(hadoop);
    }

    @Test
    void aMissingConnectorIsNamed() {
        assertThatThrownBy(() -> Storage.at("abfss://lake@a.dfs.core.windows.net/t"))
                .hasMessageContaining("dev.silt:silt-azure");
        assertThatThrownBy(() -> Storage.at("gs://lake/t")).hasMessageContaining("dev.silt:silt-gcs");
    }

    @Test
    void aStoreThatCannotUseASourceOfCredentialsDoesNotUseItsOwnInstead() {
        assertThatThrownBy(() -> hadoop.open(
                        "hdfs://lake/t", Map.of(), table -> new StorageCredentials.GoogleToken("", Instant.MAX)))
                .isInstanceOf(UnsupportedFeatureException.class);
    }
}
