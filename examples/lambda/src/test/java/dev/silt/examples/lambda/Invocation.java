package dev.silt.examples.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Stands in for Lambda's runtime: makes one handler, gives it a JSON event or none, and prints its answer. */
final class Invocation {
    private Invocation() {}

    @SuppressWarnings("unchecked")
    public static void main(String[] arguments) throws IOException {
        Context context = (Context) Proxy.newProxyInstance(
                Invocation.class.getClassLoader(), new Class<?>[] {Context.class}, (proxy, method, values) -> 120_000);
        Map<String, Object> answer = arguments.length == 0
                ? new CompactHandler().handleRequest(Map.of(), context)
                : new IngestHandler()
                        .handleRequest(
                                (Map<String, Object>) Json.read(arguments[0].getBytes(StandardCharsets.UTF_8)),
                                context);
        System.out.print(Json.write(answer));
    }
}
