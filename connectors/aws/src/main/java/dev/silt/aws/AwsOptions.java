package dev.silt.aws;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;

/** The storage options that concern AWS. What they leave open, the SDK settles by its own conventions. */
public record AwsOptions(Map<String, String> values) {
    private static final List<String> KEYS = List.of(
            "aws.accessKeyId",
            "aws.attempts",
            "aws.profile",
            "aws.region",
            "aws.secretAccessKey",
            "aws.sessionToken",
            "aws.timeoutMillis",
            "glue.endpoint",
            "s3.endpoint",
            "s3.kmsKeyId",
            "s3.pathStyle",
            "s3.requesterPays",
            "s3.storageClass");
    private static final int MOST_CONNECTIONS = 256;
    private static final int CONFLICT = 409;

    /** Keeps the options for AWS, and refuses a misspelt one. */
    public static AwsOptions of(Map<String, String> options) {
        Map<String, String> own = new HashMap<>();
        options.forEach((key, value) -> {
            if (KEYS.contains(key)) {
                own.put(key, value.strip());
            } else if (key.matches("(?i)(aws|s3|glue)[._].*")) {
                throw new InvalidCallException(
                        "There is no storage option " + key + ". Those for AWS are " + String.join(", ", KEYS) + ".");
            }
        });
        return new AwsOptions(Map.copyOf(own));
    }

    public @Nullable String get(String key) {
        return values.get(key);
    }

    public boolean flag(String key, boolean otherwise) {
        String text = values.getOrDefault(key, Boolean.toString(otherwise));
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw invalid(key, "true or false");
        }
        return Boolean.parseBoolean(text);
    }

    /** How long a connection may be silent. */
    public Duration timeout() {
        return Duration.ofMillis(count("aws.timeoutMillis", 30_000));
    }

    /** How often a request is tried. */
    public int attempts() {
        return count("aws.attempts", 6);
    }

    public SdkHttpClient newHttpClient() {
        return Apache5HttpClient.builder()
                .maxConnections(MOST_CONNECTIONS)
                .connectionAcquisitionTimeout(timeout())
                .socketTimeout(timeout())
                .expectContinueEnabled(false)
                .build();
    }

    /** Sets a client's endpoint, region, credentials and retries. */
    public void configure(AwsClientBuilder<?, ?> client, String endpointKey) {
        if (values.containsKey(endpointKey)) {
            client.endpointOverride(endpoint(endpointKey));
        }
        String region = get("aws.region");
        if (region != null) {
            if (!region.matches("[A-Za-z0-9-]+")) {
                throw invalid("aws.region", "a region such as eu-west-1");
            }
            client.region(Region.of(region));
        }
        setCredentials(client);
        // Only the failing request should wait. The SDK's breaker would end the retries of every table on this client.
        client.overrideConfiguration(settings -> settings.defaultProfileName(get("aws.profile"))
                .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                        .maxAttempts(attempts())
                        .circuitBreakerEnabled(false)
                        .retryOnException(AwsOptions::isPassing)
                        .build()));
    }

    /** The value is left out, because it may be a secret in the wrong place. */
    public static SiltException invalid(String key, String expected) {
        return new InvalidCallException("The storage option " + key + " must be " + expected + ".");
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }

    /** Failures that the SDK would not retry: a race with another put, and a reply that was cut in the middle of its XML. */
    private static boolean isPassing(Throwable failure) {
        return AwsErrors.status(failure) == CONFLICT || failure.getCause() instanceof XMLStreamException;
    }

    private void setCredentials(AwsClientBuilder<?, ?> client) {
        String id = values.getOrDefault("aws.accessKeyId", "");
        String secret = values.getOrDefault("aws.secretAccessKey", "");
        String token = values.getOrDefault("aws.sessionToken", "");
        if (!(id + secret + token).isEmpty()) {
            if (id.isEmpty() || secret.isEmpty()) {
                throw new InvalidCallException(
                        "Give both of the storage options aws.accessKeyId and aws.secretAccessKey.");
            }
            client.credentialsProvider(StaticCredentialsProvider.create(
                    token.isEmpty()
                            ? AwsBasicCredentials.create(id, secret)
                            : AwsSessionCredentials.create(id, secret, token)));
        } else if (values.containsKey("aws.profile")) {
            client.credentialsProvider(ProfileCredentialsProvider.create(get("aws.profile")));
        }
    }

    private URI endpoint(String key) {
        SiltException invalid = invalid(key, "a URL such as https://store.example:9000, with no password in it");
        try {
            URI uri = new URI(values.getOrDefault(key, ""));
            if (uri.getHost() == null
                    || uri.getUserInfo() != null
                    || !String.valueOf(uri.getScheme()).matches("https?")) {
                throw invalid;
            }
            return uri;
        } catch (URISyntaxException e) {
            throw invalid;
        }
    }

    private int count(String key, int otherwise) {
        String text = values.getOrDefault(key, Integer.toString(otherwise));
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw invalid(key, "a whole number above 0");
        }
        return Integer.parseInt(text);
    }
}
