package dev.silt.aws.s3;

import java.io.IOException;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;

/**
 * An HTTP client that discards a connection after a 412 reply. MinIO closes the connection then without saying so, and
 * dead connections in the pool would use up later requests' retries.
 */
record CloseOn412Client(SdkHttpClient client) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        ExecutableHttpRequest prepared = client.prepareRequest(request);
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                HttpExecuteResponse reply = prepared.call();
                if (reply.httpResponse().statusCode() != S3Objects.PRECONDITION_FAILED) {
                    return reply;
                }
                prepared.abort();
                return HttpExecuteResponse.builder()
                        .response(reply.httpResponse())
                        .build();
            }

            @Override
            public void abort() {
                prepared.abort();
            }
        };
    }

    @Override
    public void close() {
        client.close();
    }
}
