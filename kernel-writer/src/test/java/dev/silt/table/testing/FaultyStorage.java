package dev.silt.table.testing;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Wraps a storage to record its requests and to make chosen ones fail, lose their reply or meet another writer. */
public final class FaultyStorage implements Storage {
    public enum Verb {
        READ,
        CREATE,
        PUT,
        OVERWRITE,
        STATUS,
        LIST,
        DELETE
    }

    /** One request. Finishing a created file is its one request, and each ranged read is one. */
    public record Request(Verb verb, String path) {}

    /** What happens at a request. Throwing fails it. */
    public interface Fault {
        void strike() throws IOException;
    }

    private interface Call<T> {
        T run() throws IOException;
    }

    private record Rule(Verb verb, String pathEnd, boolean after, AtomicInteger times, Fault fault) {}

    private final Storage delegate;
    private final boolean listsFromName;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final Queue<Rule> rules = new ConcurrentLinkedQueue<>();

    /** With {@code listsFromName}, Silt makes the requests that it would make of an object store. */
    public FaultyStorage(Storage delegate, boolean listsFromName) {
        this.delegate = delegate;
        this.listsFromName = listsFromName;
    }

    public static FaultyStorage over(Path folder) {
        return new FaultyStorage(Storage.at(folder.toString()), true);
    }

    /** Strikes before the store sees each of the next {@code times} such requests. */
    public FaultyStorage before(Verb verb, String pathEnd, int times, Fault fault) {
        rules.add(new Rule(verb, pathEnd, false, new AtomicInteger(times), fault));
        return this;
    }

    /** Strikes after the store has carried out each of the next {@code times} such requests. */
    public FaultyStorage after(Verb verb, String pathEnd, int times, Fault fault) {
        rules.add(new Rule(verb, pathEnd, true, new AtomicInteger(times), fault));
        return this;
    }

    public static Fault failWith(IOException failure) {
        return () -> {
            throw failure;
        };
    }

    /** The requests since the last call. */
    public List<Request> takeRequests() {
        List<Request> taken = new ArrayList<>();
        for (Request request; (request = requests.poll()) != null; ) {
            taken.add(request);
        }
        return taken;
    }

    @Override
    public String location() {
        return delegate.location();
    }

    @Override
    public InputFile open(String path, long length) throws IOException {
        InputFile file = delegate.open(path, length);
        return new InputFile() {
            @Override
            public String location() {
                return file.location();
            }

            @Override
            public long length() throws IOException {
                return file.length();
            }

            @Override
            public void read(long position, byte[] into, int offset, int count) throws IOException {
                run(Verb.READ, path, () -> file.read(position, into, offset, count));
            }

            @Override
            public void close() {
                file.close();
            }
        };
    }

    @Override
    public byte[] read(String path) throws IOException {
        return call(Verb.READ, path, () -> delegate.read(path));
    }

    @Override
    public OutputFile create(String path) throws IOException {
        return watched(path, delegate.create(path));
    }

    @Override
    public OutputFile createAtomically(String path) throws IOException {
        return watched(path, delegate.createAtomically(path));
    }

    @Override
    public FileInfo putIfAbsent(String path, byte[] bytes) throws IOException {
        return call(Verb.PUT, path, () -> delegate.putIfAbsent(path, bytes));
    }

    @Override
    public void overwrite(String path, byte[] bytes) throws IOException {
        run(Verb.OVERWRITE, path, () -> delegate.overwrite(path, bytes));
    }

    @Override
    public FileInfo status(String path) throws IOException {
        return call(Verb.STATUS, path, () -> delegate.status(path));
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) throws IOException {
        return call(Verb.LIST, folder, () -> delegate.list(folder, after));
    }

    @Override
    public boolean listsFromName() {
        return listsFromName;
    }

    @Override
    public Iterator<FileInfo> listRecursively(String folder) throws IOException {
        return call(Verb.LIST, folder, () -> delegate.listRecursively(folder));
    }

    @Override
    public void delete(Collection<String> paths) throws IOException {
        if (!paths.isEmpty()) {
            run(Verb.DELETE, String.join(" ", paths), () -> delegate.delete(paths));
        }
    }

    private OutputFile watched(String path, OutputFile file) {
        return new OutputFile() {
            @Override
            public String location() {
                return file.location();
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                file.write(bytes, offset, length);
            }

            @Override
            public void finish() throws IOException {
                run(Verb.CREATE, path, file::finish);
            }

            @Override
            public void close() {
                file.close();
            }
        };
    }

    private void run(Verb verb, String path, Fault request) throws IOException {
        call(verb, path, () -> {
            request.strike();
            return true;
        });
    }

    private <T> T call(Verb verb, String path, Call<T> request) throws IOException {
        requests.add(new Request(verb, path));
        strike(verb, path, false);
        T result = request.run();
        strike(verb, path, true);
        return result;
    }

    private void strike(Verb verb, String path, boolean after) throws IOException {
        for (Rule rule : rules) {
            if (rule.verb() == verb
                    && rule.after() == after
                    && path.endsWith(rule.pathEnd())
                    && rule.times().getAndDecrement() > 0) {
                rule.fault().strike();
            }
        }
    }
}
