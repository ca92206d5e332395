package dev.silt.azure;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.netty.NettyAsyncHttpClientBuilder;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import dev.silt.table.storage.object.SharedClients;
import java.time.Duration;

/** Makes the SDK's clients. Tables with the same settings share their connections and their sign-in. */
final class Connections {
    private record Settings(Account account, Duration timeout) {}

    private static final SharedClients<Duration, HttpClient> HTTP =
            new SharedClients<>(timeout -> new NettyAsyncHttpClientBuilder()
                    .connectTimeout(timeout)
                    .writeTimeout(timeout)
                    .responseTimeout(timeout)
                    .readTimeout(timeout)
                    .build());

    private static final SharedClients<Settings, BlobServiceClient> SIGNED_IN = new SharedClients<>(settings ->
            build(settings.account().signIn(new BlobServiceClientBuilder()), settings.account(), settings.timeout()));

    private Connections() {}

    /** A client that signs in as the account's settings say. */
    static BlobServiceClient to(Account account, Duration timeout) {
        return SIGNED_IN.get(new Settings(account, timeout));
    }

    /** Returns a client for one table, which uses only that table's SAS token. */
    static BlobServiceClient to(Account account, Duration timeout, AzureSasCredential signature) {
        return build(new BlobServiceClientBuilder().credential(signature), account, timeout);
    }

    private static BlobServiceClient build(BlobServiceClientBuilder client, Account account, Duration timeout) {
        return client.endpoint(account.url())
                .httpClient(HTTP.get(timeout))
                // The first service version in which a listing can start at a name.
                .serviceVersion(BlobServiceVersion.V2026_02_06)
                // The SDK's retries are off. ObjectStorage retries, because it must know the outcome of each attempt at
                // a commit.
                .retryOptions(new RequestRetryOptions(RetryPolicyType.FIXED, 1, (Duration) null, null, null, null))
                .buildClient();
    }
}
