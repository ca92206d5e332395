package dev.silt.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.services.Azurite;
import dev.silt.services.Fault;
import dev.silt.services.Store;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.credentials.StorageCredentials;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.ObjectStoreContract;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("services")
class AzureStorageTest extends ObjectStoreContract {
    AzureStorageTest() {
        super(Store.AZURE);
    }

    @Override
    protected Vended vend(Instant expiry) {
        String sas = Azurite.sas(expiry);
        return new Vended(new StorageCredentials.AzureSas(sas, expiry), sas.replaceFirst(".*&(se=[^&]*).*", "$1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"abfss", "abfs"})
    void hadoopsSpellingLeadsToTheSameTable(String scheme) throws IOException {
        String spelled = location.replace("az://lake", scheme + "://lake@" + Azurite.ACCOUNT + ".dfs.core.windows.net");
        DeltaTable.at(spelled, proxied()).append(event(7));
        assertThat(ids(direct())).containsExactly(7L);
        String commit = spelled + "/_delta_log/00000000000000000000.json";
        assertThat(storage().read(commit)).isNotEmpty();
        assertThatThrownBy(() -> storage().read(commit.replace(Azurite.ACCOUNT, "other")))
                .hasMessageContaining("is not on the same store");
    }

    @Test
    void anAccountKeyOrASasTokenSignsIn() {
        DeltaTable.at(location, signedWith("azure.accountKey", Azurite.KEY)).append(event(1));
        DeltaTable.at(
                        location,
                        signedWith(
                                "azure.sasToken",
                                "?" + Azurite.sas(Instant.now().plusSeconds(600))))
                .append(event(2));
        assertThat(ids(direct())).containsExactly(1L, 2L);
    }

    @Test
    void aSasTokenThatHasExpiredIsNotRetryable() {
        assertRefused(
                location, signedWith("azure.sasToken", Azurite.sas(Instant.now().minusSeconds(600))), "403");
    }

    @ParameterizedTest
    @CsvSource({
        "azure.accountKey, hunter22, 403",
        "azure.accountKey, hunter22!, is not Base64",
        "azure.sasToken, sv=2020-12-06&ss=b&srt=sco&sp=rwdlc&se=2099-01-01&sig=hunter22, 403",
        "azure.connectionString, AccountKey=hunter22, is not a connection string",
        "AZURE_STORAGE_ACCOUNT_KEY, hunter22, There is no storage option AZURE_STORAGE_ACCOUNT_KEY"
    })
    void aWrongOptionIsNamedAndNoSecretIsShown(String key, String value, String message) {
        assertRefused(location, signedWith(key, value), message);
    }

    @ParameterizedTest
    @CsvSource({
        "az://lake/t?sv=1&sig=hunter22, cannot hold a SAS token",
        "abfss://lake@other.dfs.core.windows.net/t, is in the account other",
        "abfss://lake@/t, not of the form",
        "az://lake/a//t, not of the form"
    })
    void aWrongLocationIsNamed(String wrong, String message) {
        assertRefused(wrong, proxied(), message);
    }

    @Test
    void theFoldersOfAHierarchicalNamespaceAreNotFiles() throws IOException {
        Storage storage = withFolders("log", "log/sub");
        storage.overwrite("log/b", new byte[0]);
        storage.overwrite("log/sub/deeper", new byte[1]);
        storage.overwrite("log/sub-file", new byte[1]);
        assertThat(storage.status("log/sub")).isNull();
        for (String after : List.of("", "a")) {
            assertThat(storage.list("log", after))
                    .toIterable()
                    .map(FileInfo::path)
                    .containsExactly("log/b", "log/sub-file");
        }
        assertThat(storage.listRecursively("")).toIterable().hasSize(3);
    }

    @Test
    void emptyFoldersAreRemovedFromTheInsideOutUnlessTheyFailTheTest() throws IOException {
        Storage storage = withFolders("a", "a/b", "full", "full/empty", "kept", "kept/young");
        storage.overwrite("full/file", new byte[1]);
        assertThat(storage.listRecursively("")).toIterable().hasSize(1);
        proxy.takeRequests();
        storage.removeEmptyFolders(folder -> !folder.name().equals("young"));
        assertThat(proxy.takeRequests())
                .filteredOn(request -> request.method().equals("DELETE"))
                .map(request -> request.target().replace("%2F", "/").replaceFirst(".*-\\p{XDigit}{12}/", ""))
                .containsExactly("full/empty", "a/b", "a");
    }

    @Test
    void filesAreDeletedOneByOneWhereBatchesAreDenied() throws IOException {
        Storage storage = storage();
        storage.overwrite("a", new byte[1]);
        storage.overwrite("b", new byte[1]);
        proxy.inject(request -> request.target().contains("comp=batch") ? Fault.DENY : Fault.NONE);
        storage.delete(List.of("a", "b", "missing"));
        assertThat(storage.listRecursively("")).isExhausted();
    }

    private Storage withFolders(String... folders) throws IOException {
        for (String folder : folders) {
            Azurite.putFolder(BucketLocation.parse(location).prefix() + folder);
        }
        return storage();
    }

    private SiltContext signedWith(String key, String value) {
        return SiltContext.defaults()
                .withStorageOptions(Map.of(
                        "azure.account", Azurite.ACCOUNT, "azure.endpoint", Azurite.url(proxy.endpoint()), key, value));
    }
}
