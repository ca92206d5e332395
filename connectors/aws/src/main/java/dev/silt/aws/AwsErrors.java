package dev.silt.aws;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;

/** Puts the SDK's failures into words that name the cause and the remedy. */
public final class AwsErrors {
    private AwsErrors() {}

    /**
     * The reason for a failure, to follow "Could not ...: ". An interrupt is thrown instead.
     *
     * @param permission what IAM calls the request, such as {@code s3:PutObject}
     */
    public static IOException explain(SdkException failure, String permission) {
        if (failure instanceof AbortedException) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The operation was cancelled.");
        }
        String reason = failure instanceof AwsServiceException reply && reply.awsErrorDetails() != null
                ? refusal(reply, permission)
                : silence(failure);
        return new IOException(
                attempts(failure) > 1 ? reason + ", after " + attempts(failure) + " attempts" : reason, failure);
    }

    /** How often the SDK sent the request, or 0 if it does not say. */
    public static int attempts(SdkException failure) {
        return Objects.requireNonNullElse(failure.numAttempts(), 0);
    }

    /** The service's name for the error, or "". */
    public static String code(@Nullable Throwable failure) {
        return failure instanceof AwsServiceException reply && reply.awsErrorDetails() != null
                ? Objects.requireNonNullElse(reply.awsErrorDetails().errorCode(), "")
                : "";
    }

    /** The reply's HTTP status, or 0 if there was no reply. */
    public static int status(@Nullable Throwable failure) {
        return failure instanceof AwsServiceException reply ? reply.statusCode() : 0;
    }

    private static String refusal(AwsServiceException reply, String permission) {
        AwsErrorDetails details = reply.awsErrorDetails();
        String code = code(reply);
        String said = (reply.statusCode() + " " + code).strip()
                + (details.errorMessage() == null ? "" : ": " + withoutStop(details.errorMessage()));
        // Replies about a signature can quote the request, and with it the session token.
        return switch (code) {
            case "InvalidAccessKeyId", "UnrecognizedClientException" -> "the access key is not known (" + code + ")";
            case "SignatureDoesNotMatch", "InvalidSignatureException" -> "the secret key is wrong (" + code + ")";
            case "ExpiredToken", "ExpiredTokenException", "InvalidToken", "InvalidTokenId" ->
                "the session token is wrong or has expired (" + code + ")";
            case "AccessDenied", "AccessDeniedException" -> "access was denied to " + permission + " (" + said + ")";
            case "NoSuchBucket" -> "the bucket does not exist (" + code + ")";
            case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
                "the bucket is in "
                        + details.sdkHttpResponse()
                                .firstMatchingHeader("x-amz-bucket-region")
                                .orElse("another region") + "; set AWS_REGION or the storage option aws.region to that";
            default -> "the service answered " + said;
        };
    }

    private static String silence(SdkException failure) {
        String message = String.valueOf(failure.rawMessage());
        if (message.startsWith("Unable to load credentials")) {
            return "no AWS credentials were found; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or run in a role";
        }
        if (message.startsWith("Unable to load region")) {
            return "no AWS region is set; set AWS_REGION or the storage option aws.region";
        }
        return withoutStop(message);
    }

    private static String withoutStop(String sentence) {
        return sentence.replaceFirst("\\.$", "");
    }
}
