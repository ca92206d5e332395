package dev.silt.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.azure.Account.SignIn;
import dev.silt.table.storage.BucketLocation;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which account and sign-in the settings lead to. Nothing here connects or signs in. */
class AccountTest {
    private static final String CONNECTION =
            "DefaultEndpointsProtocol=http;AccountName=one;AccountKey=a2V5;BlobEndpoint=http://127.0.0.1:1/one";
    private static final Map<String, String> CONNECTED = Map.of("AZURE_STORAGE_CONNECTION_STRING", CONNECTION);

    @Test
    void theConnectionStringInTheEnvironmentServesItsOwnAccount() {
        Account expected = new Account("one", "http://127.0.0.1:1/one", SignIn.CONNECTION_STRING, CONNECTION);
        assertThat(account("az://lake/t", Map.of(), CONNECTED)).isEqualTo(expected);
        assertThat(account("abfss://lake@one.dfs.core.windows.net/t", Map.of(), CONNECTED))
                .isEqualTo(expected);
    }

    @Test
    void settingsForOneAccountAreNotUsedForAnother() {
        Account expected = new Account("two", "https://two.blob.core.windows.net", SignIn.IDENTITY, "");
        assertThat(account("abfs://lake@two.dfs.core.windows.net/t", Map.of(), CONNECTED))
                .isEqualTo(expected);
        assertThat(account(
                        "az://lake/t",
                        Map.of("azure.account", "two"),
                        Map.of("AZURE_STORAGE_ACCOUNT", "one", "AZURE_STORAGE_KEY", "a2V5")))
                .isEqualTo(expected);
    }

    @Test
    void anOptionComesBeforeTheEnvironment() {
        Map<String, String> environment = Map.of("AZURE_STORAGE_ACCOUNT", "one", "AZURE_STORAGE_KEY", "a2V5");
        assertThat(account("az://lake/t", Map.of(), environment).signIn()).isEqualTo(SignIn.KEY);
        assertThat(account("az://lake/t", Map.of("azure.sasToken", "sig=x"), environment)
                        .signIn())
                .isEqualTo(SignIn.SAS);
    }

    @Test
    void aSovereignCloudKeepsItsDomain() {
        assertThat(account("abfss://lake@one.dfs.core.chinacloudapi.cn/t", Map.of(), Map.of())
                        .url())
                .isEqualTo("https://one.blob.core.chinacloudapi.cn");
    }

    @Test
    void aLocationWithNoAccountSaysHowToGiveOne() {
        assertThatThrownBy(() -> account("az://lake/t", Map.of(), Map.of()))
                .hasMessageContainingAll("azure.account", "abfss://");
    }

    private static Account account(String location, Map<String, String> options, Map<String, String> environment) {
        return Account.of(BucketLocation.parse(location), Blobs.options(options), environment);
    }
}
