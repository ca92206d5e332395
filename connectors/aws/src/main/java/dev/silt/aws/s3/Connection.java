package dev.silt.aws.s3;

import dev.silt.aws.AwsOptions;
import dev.silt.table.storage.object.SharedClients;
import dev.silt.table.storage.object.StoreOptions;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/** An SDK client with its settings. Tables with the same options share one. */
final class Connection {
    private static final List<String> STORAGE_CLASSES =
            List.of("STANDARD", "INTELLIGENT_TIERING", "STANDARD_IA", "ONEZONE_IA", "GLACIER_IR", "REDUCED_REDUNDANCY");
    private static final SharedClients<AwsOptions, Connection> SHARED = new SharedClients<>(Connection::new);

    /** The storage class of data files. The log is small and often read, so it stays in the default class. */
    final @Nullable String storageClass;

    final @Nullable String kmsKey;
    final @Nullable ServerSideEncryption encryption;
    final StoreOptions options;
    final S3Client client;
    final boolean amazon;

    private Connection(AwsOptions aws) {
        options = aws.store();
        storageClass = options.get("s3.storageClass");
        if (storageClass != null && !STORAGE_CLASSES.contains(storageClass)) {
            throw StoreOptions.invalid("s3.storageClass", "one of " + String.join(", ", STORAGE_CLASSES));
        }
        kmsKey = options.get("s3.kmsKeyId");
        encryption = kmsKey == null ? null : ServerSideEncryption.AWS_KMS;
        SdkHttpClient http = aws.newHttpClient();
        // Only a built client knows the endpoint that the environment or a profile gives.
        S3Client forAmazon = builder(aws, http, false).build();
        amazon = forAmazon
                .serviceClientConfiguration()
                .endpointOverride()
                .map(Connection::isAmazon)
                .orElse(true);
        if (amazon) {
            client = forAmazon;
        } else {
            // Other S3-compatible stores may reject the SDK's newer checksums, and usually need path-style addresses.
            client = builder(aws, new CloseOn412Client(http), true)
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                    .addPlugin(LegacyMd5Plugin.create())
                    .build();
        }
    }

    static Connection of(AwsOptions options) {
        return SHARED.get(options);
    }

    private static S3ClientBuilder builder(AwsOptions aws, SdkHttpClient http, boolean pathStyle) {
        S3ClientBuilder builder =
                S3Client.builder().httpClient(http).forcePathStyle(aws.store().flag("s3.pathStyle", pathStyle));
        aws.configure(builder, "s3.endpoint");
        // The SDK's retries are off. ObjectStorage retries, because it must know the outcome of each attempt at a
        // commit.
        var settings = builder.overrideConfiguration().toBuilder().retryStrategy(AwsRetryStrategy.doNotRetry());
        if (aws.store().flag("s3.requesterPays", false)) {
            settings.putHeader("x-amz-request-payer", "requester");
        }
        return builder.overrideConfiguration(settings.build());
    }

    private static boolean isAmazon(URI endpoint) {
        return String.valueOf(endpoint.getHost()).matches(".*\\.amazonaws\\.com(\\.cn)?");
    }
}
