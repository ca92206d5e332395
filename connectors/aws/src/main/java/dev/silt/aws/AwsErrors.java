package dev.silt.aws;

import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;

/** Translates the AWS SDK's exceptions into messages with a cause and a remedy, and decides which are retryable. */
public final class AwsErrors {
    private static final int CONFLICT = 409;

    private AwsErrors() {}

    /**
     * Returns the failure with a reason that can follow "Could not ...: ". If the request was interrupted, it throws a
     * cancellation instead.
     *
     * @param permission the IAM action of the request, such as {@code s3:PutObject}
     */
    public static ServiceFailure explain(SdkException failure, String permission) {
        if (failure instanceof AbortedException) {
            throw ServiceFailure.cancelled(failure);
        }
        ServiceFailure explained = failure instanceof AwsServiceException reply && reply.awsErrorDetails() != null
                ? new ServiceFailure(kind(reply), describeReply(reply, permission), failure)
                : explainWithoutReply(failure);
        int attempts = Objects.requireNonNullElse(failure.numAttempts(), 0);
        return attempts > 1 ? explained.followedBy(", after " + attempts + " attempts") : explained;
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

    private static Kind kind(AwsServiceException reply) {
        if (reply.isThrottlingException()) {
            return Kind.THROTTLED;
        }
        // A clock skew is retryable because the SDK then corrects its clock. So is a 409, which S3 returns to a
        // conditional put while another one on the same key is in progress.
        if (reply.isClockSkewException() || reply.isRetryableException() || reply.statusCode() == CONFLICT) {
            return Kind.OUTAGE;
        }
        return code(reply).matches("(Expired|Invalid)Token.*|TokenRefreshRequired")
                ? Kind.DENIED
                : Kind.of(reply.statusCode());
    }

    private static String describeReply(AwsServiceException reply, String permission) {
        AwsErrorDetails details = reply.awsErrorDetails();
        String code = code(reply);
        String said = (reply.statusCode() + " " + code).strip()
                + (details.errorMessage() == null ? "" : ": " + withoutPeriod(details.errorMessage()));
        // The text of signature errors is left out, since it can quote the request with its session token.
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

    private static ServiceFailure explainWithoutReply(SdkException failure) {
        String message = String.valueOf(failure.rawMessage());
        if (message.startsWith("Unable to load credentials")) {
            return new ServiceFailure(
                    Kind.REFUSED,
                    "no AWS credentials were found; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or run in a role",
                    failure);
        }
        if (message.startsWith("Unable to load region")) {
            return new ServiceFailure(
                    Kind.REFUSED, "no AWS region is set; set AWS_REGION or the storage option aws.region", failure);
        }
        if (message.startsWith("Profile file contained no credentials")) {
            return new ServiceFailure(
                    Kind.REFUSED, "the profile in aws.profile does not exist or has no credentials", failure);
        }
        return ServiceFailure.unanswered(message, failure);
    }

    private static String withoutPeriod(String sentence) {
        return sentence.replaceFirst("\\.$", "");
    }
}
