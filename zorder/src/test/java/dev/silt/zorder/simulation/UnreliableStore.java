package dev.silt.zorder.simulation;

import dev.silt.table.storage.NotWrittenException;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** One writer's way to a local table. It delays requests, fails them, loses their replies, and delivers puts long after. */
final class UnreliableStore {
    private static final int ALWAYS = Integer.MAX_VALUE;

    private final Random random;
    private final Queue<FaultyStorage.Fault> onTheirWay;
    private final AtomicInteger outage = new AtomicInteger();

    /** {@code onTheirWay} holds the puts that have timed out and will still arrive. All writers share it. */
    UnreliableStore(long seed, Queue<FaultyStorage.Fault> onTheirWay) {
        this.random = new Random(seed);
        this.onTheirWay = onTheirWay;
    }

    Storage over(Path folder) {
        Storage local = Storage.at(folder.toString());
        Storage withLatePuts = (Storage) Proxy.newProxyInstance(
                Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("putIfAbsent") && random.nextInt(20) == 0) {
                        onTheirWay.add(() -> local.putIfAbsent((String) arguments[0], (byte[]) arguments[1]));
                        throw new IOException("timed out");
                    }
                    try {
                        return method.invoke(local, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        FaultyStorage storage = new FaultyStorage(withLatePuts, random.nextBoolean());
        for (Verb verb : Verb.values()) {
            storage.before(verb, "", ALWAYS, () -> request(verb == Verb.PUT));
            storage.after(verb, "", ALWAYS, () -> reply(verb == Verb.PUT));
        }
        return storage;
    }

    void request(boolean commits) throws IOException {
        if (random.nextInt(commits ? 2 : 20) == 0) {
            LockSupport.parkNanos(random.nextLong(4_000_000));
        }
        FaultyStorage.Fault late = random.nextInt(10) == 0 ? onTheirWay.poll() : null;
        if (late != null) {
            late.strike();
        }
        if ((commits && outage.getAndUpdate(left -> Math.max(0, left - 1)) > 0)
                || random.nextInt(commits ? 15 : 500) == 0) {
            throw new IOException("unavailable");
        }
        if (commits && random.nextInt(50) == 0) {
            throw new NotWrittenException(new IOException("slow down"));
        }
    }

    void reply(boolean commits) throws IOException {
        if (random.nextInt(commits ? 8 : 500) == 0) {
            // Now and then the store stays away for longer than a commit keeps trying.
            outage.set(commits && random.nextInt(6) == 0 ? 7 : 0);
            throw new IOException("connection reset");
        }
    }
}
