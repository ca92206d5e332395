package dev.silt.azure;

import com.azure.core.credential.AzureSasCredential;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.object.StoreOptions;
import java.net.URI;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The storage account of a table, and how to authenticate to it.
 *
 * @param url the address of its Blob service
 * @param secret empty for {@link SignIn#IDENTITY}
 */
record Account(String name, String url, SignIn signIn, String secret) {
    private static final String CONNECTION_VARIABLE = "AZURE_STORAGE_CONNECTION_STRING";

    enum SignIn {
        CONNECTION_STRING,
        KEY,
        SAS,
        /** The SDK's chain: a service principal, workload or managed identity, or the Azure CLI's sign-in. */
        IDENTITY
    }

    /**
     * Finds the account from the location, the storage options and the environment, in that order of precedence.
     * Credentials that are for another account are never used.
     */
    static Account of(BucketLocation table, StoreOptions options, Map<String, String> environment) {
        String name = nameIn(table) == null ? options.get("azure.account") : nameIn(table);
        String connection = options.get("azure.connectionString");
        String key = options.get("azure.accountKey");
        String sas = options.get("azure.sasToken");
        long secrets = Stream.of(connection, key, sas).filter(Objects::nonNull).count();
        if (secrets > 1) {
            throw new InvalidCallException(
                    "Give only one of the storage options azure.connectionString, azure.accountKey and azure.sasToken.");
        }
        URI endpoint = options.endpoint("azure.endpoint");
        if (connection != null) {
            Account account = connectedBy(connection, "The storage option azure.connectionString", endpoint);
            if (!account.isNamed(name)) {
                throw new InvalidCallException(table + " is in the account " + name
                        + ", but the storage option azure.connectionString is for " + account.name + ".");
            }
            return account;
        }
        String usualConnection = environment.getOrDefault(CONNECTION_VARIABLE, "");
        if (secrets == 0 && !usualConnection.isBlank()) {
            Account account = connectedBy(usualConnection, CONNECTION_VARIABLE, endpoint);
            if (account.isNamed(name)) {
                return account;
            }
        }
        String usualName = environment.get("AZURE_STORAGE_ACCOUNT");
        name = name == null ? usualName : name;
        if (name == null || !name.matches("[a-z0-9][a-z0-9-]*")) {
            throw new InvalidCallException(
                    table + " needs the name of a storage account, in lower case. Set the storage option"
                            + " azure.account, AZURE_STORAGE_ACCOUNT or " + CONNECTION_VARIABLE
                            + ", or write abfss://container@account.dfs.core.windows.net/folder.");
        }
        if (secrets == 0 && (usualName == null || usualName.equals(name))) {
            key = environment.get("AZURE_STORAGE_KEY");
            sas = environment.get("AZURE_STORAGE_SAS_TOKEN");
        }
        String host = Objects.requireNonNullElse(hostIn(table), name + ".blob.core.windows.net");
        String url = endpoint != null ? endpoint.toString() : "https://" + host.replace(".dfs.", ".blob.");
        if (key != null && !key.isBlank()) {
            return new Account(name, url, SignIn.KEY, key);
        }
        return sas != null && !sas.isBlank()
                ? new Account(name, url, SignIn.SAS, sas)
                : new Account(name, url, SignIn.IDENTITY, "");
    }

    /** The container of {@code az://container} or {@code abfss://container@host}. */
    static String containerIn(BucketLocation location) {
        int at = location.bucket().indexOf('@');
        return at < 0 ? location.bucket() : location.bucket().substring(0, at);
    }

    /** Whether a location is in this account, under any of Azure's URI schemes. */
    boolean holds(BucketLocation file) {
        return file.scheme().matches("abfss?|az|wasbs?") && isNamed(nameIn(file));
    }

    boolean usesSas() {
        return signIn == SignIn.SAS
                || (signIn == SignIn.CONNECTION_STRING && secret.contains("SharedAccessSignature="));
    }

    boolean isAtHost(String pattern) {
        return String.valueOf(URI.create(url).getHost()).matches(pattern);
    }

    BlobServiceClientBuilder signIn(BlobServiceClientBuilder client) {
        return switch (signIn) {
            case CONNECTION_STRING -> client.connectionString(secret);
            case KEY -> client.credential(new StorageSharedKeyCredential(name, requireBase64(secret)));
            case SAS -> client.credential(new AzureSasCredential(secret));
            case IDENTITY -> {
                if (!url.startsWith("https:")) {
                    throw StoreOptions.invalid("azure.endpoint", "an https URL, unless a key or a SAS token is given");
                }
                yield client.credential(new DefaultAzureCredentialBuilder().build());
            }
        };
    }

    @Override
    public String toString() {
        return name;
    }

    private boolean isNamed(@Nullable String other) {
        return other == null || other.equals(name);
    }

    private static Account connectedBy(String connection, String origin, @Nullable URI endpoint) {
        try {
            BlobServiceClient parsed = new BlobServiceClientBuilder()
                    .connectionString(connection)
                    .httpClient(request -> {
                        throw new IllegalStateException("This client only parses the connection string.");
                    })
                    .buildClient();
            String url = endpoint == null ? parsed.getAccountUrl() : endpoint.toString();
            return new Account(String.valueOf(parsed.getAccountName()), url, SignIn.CONNECTION_STRING, connection);
        } catch (RuntimeException mayQuoteTheKey) {
            throw new InvalidCallException(
                    origin
                            + " is not a connection string such as DefaultEndpointsProtocol=https;AccountName=NAME;AccountKey=KEY.");
        }
    }

    private static String requireBase64(String key) {
        try {
            Base64.getDecoder().decode(key);
            return key;
        } catch (IllegalArgumentException e) {
            throw new InvalidCallException(
                    "The key of the storage account is not Base64, as the Azure portal shows it.");
        }
    }

    private static @Nullable String hostIn(BucketLocation location) {
        int at = location.bucket().indexOf('@');
        return at < 0 ? null : location.bucket().substring(at + 1).toLowerCase(Locale.ROOT);
    }

    private static @Nullable String nameIn(BucketLocation location) {
        String host = hostIn(location);
        return host == null ? null : host.replaceFirst("\\..*", "");
    }
}
