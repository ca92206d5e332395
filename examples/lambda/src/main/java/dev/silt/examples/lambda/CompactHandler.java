package dev.silt.examples.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.OptimizeResult;
import java.time.Duration;
import java.util.Map;

/** Compacts the table for as long as the invocation lasts. The next one goes on from there. */
public final class CompactHandler implements RequestHandler<Map<String, Object>, Map<String, Object>> {
    private static final long TARGET_FILE_BYTES = 64 << 20;
    private static final int MILLIS_TO_CLEAN_UP = 5000;

    private final MessageTable table = new MessageTable();

    @Override
    public Map<String, Object> handleRequest(Map<String, Object> event, Context context) {
        // Past the time limit no new file is started, and half of the time is left to finish and commit.
        OptimizeResult result = Compaction.of(table.get())
                .targetFileSize(TARGET_FILE_BYTES)
                .timeLimit(Duration.ofMillis(context.getRemainingTimeInMillis() / 2))
                .cancelWhen(() -> context.getRemainingTimeInMillis() < MILLIS_TO_CLEAN_UP)
                .run();
        return Map.of(
                "version", result.version(), "filesRemoved", result.filesRemoved(), "finished", result.finished());
    }
}
