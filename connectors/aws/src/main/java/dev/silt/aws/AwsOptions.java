package dev.silt.aws;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.storage.object.StoreOptions;
import java.net.URI;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;

/** The storage options for AWS. For anything that they do not set, the SDK's defaults apply. */
public record AwsOptions(StoreOptions store) {
    /** Selects the AWS options from the storage options, and rejects a misspelled one. */
    public static AwsOptions of(Map<String, String> options) {
        return new AwsOptions(StoreOptions.of(
                options,
                "aws",
                "aws|s3|glue",
                "aws.accessKeyId",
                "aws.profile",
                "aws.region",
                "aws.secretAccessKey",
                "aws.sessionToken",
                "glue.endpoint",
                "s3.endpoint",
                "s3.kmsKeyId",
                "s3.pathStyle",
                "s3.requesterPays",
                "s3.storageClass"));
    }

    /** Fixed keys. The session token may be empty. */
    public static AwsCredentialsProvider keys(String id, String secret, String token) {
        return StaticCredentialsProvider.create(
                token.isEmpty()
                        ? AwsBasicCredentials.create(id, secret)
                        : AwsSessionCredentials.create(id, secret, token));
    }

    /**
     * Creates an HTTP client on Apache HttpClient 4. The SDK's client for version 5 needs a newer one than Spring Boot
     * 3.3 has.
     */
    public SdkHttpClient newHttpClient() {
        return ApacheHttpClient.builder()
                .maxConnections(StoreOptions.MOST_CONNECTIONS)
                .connectionAcquisitionTimeout(store.timeout())
                .socketTimeout(store.timeout())
                .expectContinueEnabled(false)
                .build();
    }

    /** Sets a client's endpoint, region, credentials and retries. */
    public void configure(AwsClientBuilder<?, ?> client, String endpointKey) {
        URI endpoint = store.endpoint(endpointKey);
        if (endpoint != null) {
            client.endpointOverride(endpoint);
        }
        String region = store.get("aws.region");
        if (region != null) {
            if (!region.matches("[A-Za-z0-9-]+")) {
                throw StoreOptions.invalid("aws.region", "a region such as eu-west-1");
            }
            client.region(Region.of(region));
        }
        setCredentials(client);
        // The SDK's circuit breaker is off, since one table's failures would stop the retries of every table that
        // shares the client.
        client.overrideConfiguration(settings -> settings.defaultProfileName(store.get("aws.profile"))
                .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                        .maxAttempts(store.attempts())
                        .circuitBreakerEnabled(false)
                        .build()));
    }

    private void setCredentials(AwsClientBuilder<?, ?> client) {
        String id = store.values().getOrDefault("aws.accessKeyId", "");
        String secret = store.values().getOrDefault("aws.secretAccessKey", "");
        String token = store.values().getOrDefault("aws.sessionToken", "");
        String profile = store.get("aws.profile");
        if (!(id + secret + token).isEmpty()) {
            if (id.isEmpty() || secret.isEmpty()) {
                throw new InvalidCallException(
                        "Give both of the storage options aws.accessKeyId and aws.secretAccessKey.");
            }
            client.credentialsProvider(keys(id, secret, token));
        } else if (profile != null) {
            client.credentialsProvider(ProfileCredentialsProvider.create(profile));
        }
    }
}
