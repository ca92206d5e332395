package dev.silt.azure;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;

/** Translates the Azure SDK's exceptions into messages with a cause and a remedy, and decides which are retryable. */
final class AzureErrors {
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

    private AzureErrors() {}

    /**
     * Returns the failure with a reason that can follow "Could not ...: ". If the request was interrupted, it throws a
     * cancellation instead.
     */
    static ServiceFailure explain(RuntimeException thrown) {
        Throwable failure = Exceptions.unwrap(thrown);
        if (failure instanceof ClientAuthenticationException && !isFromNetwork(failure)) {
            return new ServiceFailure(
                    Kind.REFUSED,
                    "no Azure credentials were found or accepted; set AZURE_STORAGE_CONNECTION_STRING, sign in with az login, or"
                            + " run with a managed identity",
                    failure);
        }
        int status = status(failure);
        if (status == 0) {
            return ServiceFailure.unanswered(
                    failure instanceof TimeoutException ? "the request timed out" : messageOf(failure), failure);
        }
        String code = code(failure);
        String said = (status + " " + code).strip();
        // The reply's own text is left out, because it can quote the signature.
        String reason = switch (code) {
            case "AuthenticationFailed", "InvalidAuthenticationInfo", "NoAuthenticationInformation" ->
                "the key or token is wrong or has expired (" + said + ")";
            case "ContainerNotFound" -> "the container does not exist (" + said + ")";
            default ->
                Kind.of(status) == Kind.DENIED
                        ? "access was denied (" + said
                                + "); check the key or token, the account's firewall, and that a writer has"
                                + " the role Storage Blob Data Contributor"
                        : "the service answered " + said;
        };
        return new ServiceFailure(Kind.of(status), reason, new ErrorReply(status, code));
    }

    /** Azure's name for the error that {@link #explain} has explained, or "". */
    static String code(ServiceFailure failure) {
        return failure.getCause() instanceof ErrorReply errorReply ? errorReply.code : "";
    }

    /** The HTTP status of the error that {@link #explain} has explained, or 0 if there was no reply. */
    static int status(ServiceFailure failure) {
        return failure.getCause() instanceof ErrorReply errorReply ? errorReply.status : 0;
    }

    private static String code(Throwable failure) {
        String code =
                ((HttpResponseException) failure).getResponse().getHeaders().getValue(ERROR_CODE);
        return Objects.requireNonNullElse(code, "");
    }

    private static int status(Throwable failure) {
        return failure instanceof HttpResponseException reply
                        && !(failure instanceof ClientAuthenticationException)
                        && reply.getResponse() != null
                ? reply.getResponse().getStatusCode()
                : 0;
    }

    private static String messageOf(Throwable failure) {
        return Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
    }

    private static boolean isFromNetwork(@Nullable Throwable failure) {
        return failure != null && (failure instanceof IOException || isFromNetwork(failure.getCause()));
    }

    /** The status and code of an error reply. It replaces the SDK's exception, whose text can quote the signature. */
    private static final class ErrorReply extends Exception {
        private static final long serialVersionUID = 1L;

        final int status;
        final String code;

        ErrorReply(int status, String code) {
            super(status + " " + code);
            this.status = status;
            this.code = code;
        }
    }
}
