package dev.silt.peer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** The engine's end of a {@link Peer}. */
public final class Server {
    private Server() {}

    /** Carries out one request, whose first word is the command. */
    @FunctionalInterface
    public interface Handler {
        Object handle(List<String> request) throws Exception;
    }

    /** Answers requests until the caller closes standard input or dies, and then ends the process. */
    public static void serve(Handler handler) throws IOException {
        PrintStream replies = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        System.setOut(System.err);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            List<String> request =
                    ((List<?>) Wire.read(line)).stream().map(String.class::cast).toList();
            replies.println(Wire.write(reply(handler, request)));
            replies.flush();
        }
        System.exit(0);
    }

    private static Map<String, Object> reply(Handler handler, List<String> request) {
        try {
            long start = System.nanoTime();
            Object value = handler.handle(request);
            return Map.of("value", value, "seconds", (System.nanoTime() - start) / 1e9);
        } catch (Exception e) {
            e.printStackTrace(System.err);
            return Map.of("error", e.toString());
        }
    }
}
