package dev.silt.table.ingest;

import dev.silt.table.commit.SharedThreads;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that all appenders of a process share. An appender that waits for rows or for a retry holds no thread.
 */
final class AppenderThreads {
    /** Commits mostly wait for the store, so this limit does not depend on the number of cores. */
    static final int MOST_COMMITS = 64;

    private static final SharedThreads COMMITS = new SharedThreads(MOST_COMMITS);
    /** Retries have their own pool, since requests to a store that is down fail slowly and would delay other tables. */
    private static final SharedThreads RETRIES = new SharedThreads(16);

    private static final ScheduledThreadPoolExecutor TIMER = timer();

    private AppenderThreads() {}

    static void commit(Runnable turn) {
        COMMITS.execute(turn);
    }

    /** As {@link #commit}, from the end of the previous turn, whose thread can then run this one. */
    static void commitNext(Runnable turn) {
        COMMITS.executeOnReturn(turn);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A retry is never called off.
    static void retryAfter(long millis, Runnable turn) {
        after(millis, () -> RETRIES.execute(turn));
    }

    /** The task must be quick, since one thread runs them all. */
    static Future<?> after(long millis, Runnable task) {
        return TIMER.schedule(task, millis, TimeUnit.MILLISECONDS);
    }

    private static ScheduledThreadPoolExecutor timer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, work -> {
            Thread thread = new Thread(work, "silt-appender-timer");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(1, TimeUnit.MINUTES);
        timer.allowCoreThreadTimeOut(true);
        return timer;
    }
}
