package dev.silt.services;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/** Stands between clients and an object store. It records requests, delays them, and makes chosen ones go wrong. */
public final class FaultyProxy implements AutoCloseable {
    private static final int BACKLOG = 512;

    private final Endpoint store;
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final Queue<Head> requests = new ConcurrentLinkedQueue<>();
    private final AtomicInteger delayed = new AtomicInteger();
    private final AtomicInteger mostDelayed = new AtomicInteger();
    private volatile Function<Head, Fault> faults = request -> Fault.NONE;
    private volatile Duration delay = Duration.ZERO;

    public FaultyProxy(Endpoint store) throws IOException {
        this.store = store;
        listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
        threads.execute(this::accept);
    }

    public Endpoint endpoint() {
        return new Endpoint(listener.getLocalPort());
    }

    public void delayEachRequest(Duration newDelay) {
        delay = newDelay;
    }

    /** Decides the fate of every request from now on. It is called on many threads. */
    public void inject(Function<Head, Fault> newFaults) {
        faults = newFaults;
    }

    /** Makes the next request that matches go wrong. The result tells whether that has happened. */
    public BooleanSupplier injectOnce(Predicate<Head> matches, Fault fault) {
        AtomicBoolean done = new AtomicBoolean();
        inject(request -> matches.test(request) && !done.getAndSet(true) ? fault : Fault.NONE);
        return done::get;
    }

    /** The requests since the last call. */
    public List<Head> takeRequests() {
        List<Head> taken = new ArrayList<>();
        for (Head next; (next = requests.poll()) != null; ) {
            taken.add(next);
        }
        return taken;
    }

    /** The most requests that were being delayed at once since the last call. */
    public int takeOverlap() {
        return mostDelayed.getAndSet(0);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket client : clients) {
            client.close();
        }
    }

    private void accept() {
        while (true) {
            try {
                Socket client = listener.accept();
                clients.add(client);
                try {
                    threads.execute(() -> serve(client));
                } catch (RejectedExecutionException closedMeanwhile) {
                    client.close();
                }
            } catch (IOException closed) {
                return;
            }
        }
    }

    private void serve(Socket client) {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), store.port())) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            InputStream fromClient = new BufferedInputStream(client.getInputStream());
            InputStream fromServer = new BufferedInputStream(server.getInputStream());
            for (boolean open = true; open; ) {
                open = exchange(fromClient, client.getOutputStream(), fromServer, server.getOutputStream());
            }
        } catch (IOException | InterruptedException ended) {
            // The client sees its connection close, as it would without a proxy.
        } finally {
            clients.remove(client);
        }
    }

    /** Serves one request, and tells whether the connection stays open. */
    private boolean exchange(
            InputStream fromClient, OutputStream toClient, InputStream fromServer, OutputStream toServer)
            throws IOException, InterruptedException {
        Head request = Head.read(fromClient);
        if (request == null) {
            return false;
        }
        requests.add(request);
        Fault fault = faults.apply(request);
        if (!request.header("Expect").isEmpty()) {
            toClient.write(new Head(List.of("HTTP/1.1 100 Continue")).bytes());
        }
        stallIf(fault == Fault.STALL);
        byte[] body = request.body(fromClient);
        mostDelayed.accumulateAndGet(delayed.incrementAndGet(), Math::max);
        Thread.sleep(delay.toMillis());
        delayed.decrementAndGet();
        if (fault.compareTo(Fault.CONFLICT) >= 0) {
            Reply.refusing(request, fault).send(request, toClient);
            return false;
        }
        toServer.write(request.without("Expect").bytes());
        toServer.write(body);
        Head response = Head.read(fromServer);
        if (response == null || fault == Fault.DROP_REPLY) {
            return false;
        }
        byte[] reply = request.method().equals("HEAD") ? new byte[0] : response.body(fromServer);
        if (fault == Fault.FAIL_AFTERWARDS) {
            Reply.refusing(request, fault).send(request, toClient);
            return false;
        }
        if (fault == Fault.IGNORE_CONDITION && response.toString().matches("\\S+ (409|412)\\b.*")) {
            Reply.accepting(request).send(request, toClient);
            return false;
        }
        boolean cut = reply.length > 0 && (fault == Fault.CUT_BODY || fault == Fault.STALL_BODY);
        toClient.write(response.bytes());
        toClient.write(reply, 0, cut ? reply.length / 2 : reply.length);
        stallIf(cut && fault == Fault.STALL_BODY);
        return !cut && !response.header("Connection").equals("close");
    }

    private static void stallIf(boolean stall) throws InterruptedException {
        if (stall) {
            new CountDownLatch(1).await();
        }
    }
}
