package dev.silt.fuzz;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Mutates samples at random. It has no guidance from coverage, but starts at once and tries many more inputs a second. */
final class BlindFuzzer {
    private static final int HANG_SECONDS = 10;
    private static final byte[] EDGES = {0, 1, 2, 0x0f, 0x20, 0x21, 0x40, 0x7f, (byte) 0x80, (byte) 0xfe, (byte) 0xff};

    private static volatile byte[] running;

    private BlindFuzzer() {}

    /** Takes a target, seconds and a seed. It prints each kind of failure once, and saves its input as Jazzer would. */
    public static void main(String[] arguments) throws IOException {
        List<Sample> samples = Target.named(arguments[0]).samples(Path.of("").toAbsolutePath());
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[1]));
        Random random = new Random(Long.parseLong(arguments[2]));
        Thread main = Thread.currentThread();
        Thread watch = new Thread(() -> watch(main));
        watch.setDaemon(true);
        watch.start();
        Set<String> kinds = new HashSet<>();
        long runs = 0;
        for (; System.nanoTime() - end < 0; runs++) {
            int number = random.nextInt(samples.size());
            running = Inputs.of(number, mutate(samples.get(number).bytes(), random));
            try {
                Inputs.run(samples, running);
            } catch (RuntimeException | Error e) {
                if (kinds.add(kind(e))) {
                    report(e);
                }
            }
        }
        System.out.println("Done " + runs + " runs");
        System.exit(kinds.isEmpty() ? 0 : 1);
    }

    static byte[] mutate(byte[] sample, Random random) {
        byte[] bytes = sample.clone();
        for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > 0; edits--) {
            // Sizes and counts mostly come first.
            int at = random.nextInt(random.nextInt(4) == 0 ? Math.min(16, bytes.length) : bytes.length);
            int end = Math.min(bytes.length, at + 1 + random.nextInt(8));
            switch (random.nextInt(10)) {
                case 0 -> bytes = splice(bytes, at, end, new byte[0]);
                case 1 -> bytes = splice(bytes, random.nextInt(at + 1), -1, Arrays.copyOfRange(bytes, at, end));
                case 2 -> bytes = splice(bytes, at, at + 1, largeVarint(random));
                case 3 -> Arrays.fill(bytes, at, end, EDGES[random.nextInt(EDGES.length)]);
                case 4 -> bytes[at] = EDGES[random.nextInt(EDGES.length)];
                case 5 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 6 -> bytes[at] = bytes[random.nextInt(bytes.length)];
                default -> bytes[at] = (byte) random.nextInt();
            }
        }
        return bytes;
    }

    /** Replaces a range, or inserts if {@code end} is before {@code start}. */
    private static byte[] splice(byte[] bytes, int start, int end, byte[] part) {
        int rest = Math.max(start, end);
        return ByteBuffer.allocate(start + part.length + bytes.length - rest)
                .put(bytes, 0, start)
                .put(part)
                .put(bytes, rest, bytes.length - rest)
                .array();
    }

    private static byte[] largeVarint(Random random) {
        byte[] varint = new byte[2 + random.nextInt(9)];
        Arrays.fill(varint, (byte) (random.nextBoolean() ? 0xff : 0x80));
        varint[0] &= (byte) 0xfe;
        varint[varint.length - 1] = (byte) (1 << random.nextInt(7));
        return varint;
    }

    /** The type of the first cause, and the first two lines of Silt that it passed. */
    private static String kind(Throwable failure) {
        return failure.getCause() != null
                ? kind(failure.getCause())
                : failure.getClass() + " "
                        + Stream.of(failure.getStackTrace())
                                .filter(line -> line.getClassName().startsWith("dev.silt."))
                                .limit(2)
                                .toList();
    }

    private static void watch(Thread main) {
        try {
            for (int seconds = 0; seconds < HANG_SECONDS; ) {
                byte[] before = running;
                Thread.sleep(1000);
                seconds = running == before ? seconds + 1 : 0;
            }
            Throwable hang = new AssertionError("One input has run for " + HANG_SECONDS + " seconds.");
            hang.setStackTrace(main.getStackTrace());
            report(hang);
        } catch (InterruptedException | IOException e) {
            throw new IllegalStateException(e);
        }
        Runtime.getRuntime().halt(1);
    }

    private static void report(Throwable failure) throws IOException {
        Path saved = Files.write(Path.of("crash-" + Integer.toHexString(Arrays.hashCode(running))), running);
        System.out.print("== Java Exception: ");
        failure.printStackTrace(System.out);
        System.out.println("Test unit written to " + saved);
    }
}
