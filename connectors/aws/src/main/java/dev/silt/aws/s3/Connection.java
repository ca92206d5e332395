package dev.silt.aws.s3;

import dev.silt.aws.AwsErrors;
import dev.silt.aws.AwsOptions;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.ConditionalPutCheck;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/** An SDK client with its settings. Tables with the same options share one. */
final class Connection {
    private static final int MOST_KEPT = 16;
    private static final long SLOWEST_BYTES_PER_TIMEOUT = 1 << 20;
    private static final List<String> STORAGE_CLASSES =
            List.of("STANDARD", "INTELLIGENT_TIERING", "STANDARD_IA", "ONEZONE_IA", "GLACIER_IR", "REDUCED_REDUNDANCY");
    private static final Map<AwsOptions, Connection> SHARED = new LinkedHashMap<>(MOST_KEPT, 0.75f, true);

    /** For data files. The log is small and often read, so it stays in the default class. */
    final @Nullable String storageClass;

    final @Nullable String kmsKey;
    final @Nullable ServerSideEncryption encryption;

    final int attempts;
    private final S3Client client;
    private final Duration timeout;
    private final boolean amazon;
    private final Map<String, ConditionalPutCheck> checks = new ConcurrentHashMap<>();

    private Connection(AwsOptions options) {
        storageClass = options.get("s3.storageClass");
        if (storageClass != null && !STORAGE_CLASSES.contains(storageClass)) {
            throw AwsOptions.invalid("s3.storageClass", "one of " + String.join(", ", STORAGE_CLASSES));
        }
        kmsKey = options.get("s3.kmsKeyId");
        encryption = kmsKey == null ? null : ServerSideEncryption.AWS_KMS;
        attempts = options.attempts();
        timeout = options.timeout();
        SdkHttpClient http = options.newHttpClient();
        // Only a built client knows the endpoint that the environment or a profile gives.
        S3Client forAmazon = builder(options, http, false).build();
        amazon = forAmazon
                .serviceClientConfiguration()
                .endpointOverride()
                .map(Connection::isAmazon)
                .orElse(true);
        if (amazon) {
            client = forAmazon;
        } else {
            // Other stores may refuse the SDK's newer checksums, and seldom have a host name for each bucket.
            client = builder(options, new ClosingAfterLostRace(http), true)
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                    .addPlugin(LegacyMd5Plugin.create())
                    .build();
        }
    }

    /** Options change for as long as a process renews its session token, so the least used are let go. */
    static synchronized Connection of(AwsOptions options) {
        Connection connection = SHARED.computeIfAbsent(options, Connection::new);
        if (SHARED.size() > MOST_KEPT) {
            SHARED.remove(SHARED.keySet().iterator().next());
        }
        return connection;
    }

    /** Makes a request, with retries. The cause of an {@link IOException} is the SDK's exception. */
    <T> T call(String permission, BucketLocation file, Function<S3Client, T> request) throws IOException {
        try {
            return request.apply(client);
        } catch (SdkException e) {
            if (AwsErrors.code(e).equals("NoSuchKey")) {
                throw (IOException) new NoSuchFileException(file.toString()).initCause(e);
            }
            throw AwsErrors.explain(e, permission);
        }
    }

    /** Sockets have no timeout for writing, so an upload that the store stops reading needs a deadline. */
    AwsRequestOverrideConfiguration uploadDeadline(long bytes) {
        return AwsRequestOverrideConfiguration.builder()
                .apiCallAttemptTimeout(timeout.multipliedBy(1 + bytes / SLOWEST_BYTES_PER_TIMEOUT))
                .build();
    }

    /** The check of a bucket's conditional puts, or null where they are known to work. */
    @Nullable
    ConditionalPutCheck check(String bucket) {
        return amazon ? null : checks.computeIfAbsent(bucket, name -> new ConditionalPutCheck());
    }

    private static S3ClientBuilder builder(AwsOptions options, SdkHttpClient http, boolean pathStyle) {
        S3ClientBuilder builder =
                S3Client.builder().httpClient(http).forcePathStyle(options.flag("s3.pathStyle", pathStyle));
        options.configure(builder, "s3.endpoint");
        if (options.flag("s3.requesterPays", false)) {
            builder.overrideConfiguration(builder.overrideConfiguration().toBuilder()
                    .putHeader("x-amz-request-payer", "requester")
                    .build());
        }
        return builder;
    }

    private static boolean isAmazon(URI endpoint) {
        return String.valueOf(endpoint.getHost()).matches(".*\\.amazonaws\\.com(\\.cn)?");
    }
}
