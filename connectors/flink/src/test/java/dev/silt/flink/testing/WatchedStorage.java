package dev.silt.flink.testing;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.io.InputFile;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.StorageProvider;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Local folders as {@code watched:///folder}, in which every task's reads are counted and {@link Fault}s strike. */
public final class WatchedStorage implements StorageProvider {
    /** The bytes read from data files. */
    public static final AtomicLong BYTES_READ = new AtomicLong();

    /** The commits that met no fault. */
    public static final AtomicLong COMMITS = new AtomicLong();

    /** A folder whose name ends so can be opened only with {@link #KEY}. */
    public static final String LOCKED = "locked";

    public static final Map<String, String> KEY = Map.of("test.secret", "open-sesame");

    private static final String PREFIX = "watched://";

    public static String location(Path folder) {
        return PREFIX + folder.toAbsolutePath();
    }

    @Override
    public boolean supports(String scheme) {
        return PREFIX.equals(scheme + "://");
    }

    @Override
    public Storage open(String location, Map<String, String> options) {
        if (location.endsWith(LOCKED) && !options.equals(KEY)) {
            throw new SiltException("The key is missing.");
        }
        Storage local = Storage.at(location.substring(PREFIX.length()));
        return (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) -> method.getName().equals("location") && arguments == null
                        ? location
                        : watch(local, method, arguments));
    }

    private static Object watch(Storage local, Method method, Object[] arguments) throws Throwable {
        String entry =
                method.getName().equals("putIfAbsent") ? new String((byte[]) arguments[1], StandardCharsets.UTF_8) : "";
        // A failed auto-compaction does not fail the job.
        boolean commits = entry.contains("commitInfo") && !entry.contains("\"auto\":\"true\"");
        if (commits) {
            Fault.BEFORE_THE_COMMIT.strike();
        } else if (method.getName().equals("create") && ((String) arguments[0]).contains("silt-")) {
            Fault.WHILE_WRITING_A_FILE.strike();
        }
        try {
            Object result = method.invoke(local, arguments);
            if (commits) {
                Fault.AFTER_THE_COMMIT.strike();
                COMMITS.incrementAndGet();
            }
            return result instanceof InputFile file && file.location().contains("silt-") ? new Counted(file) : result;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private record Counted(InputFile file) implements InputFile {
        @Override
        public String location() {
            return file.location();
        }

        @Override
        public long length() throws IOException {
            return file.length();
        }

        @Override
        public void read(long position, byte[] into, int offset, int length) throws IOException {
            BYTES_READ.addAndGet(length);
            file.read(position, into, offset, length);
        }

        @Override
        public boolean isLocal() {
            return true;
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
