package dev.silt.table.storage;

import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/**
 * The source of random names and pauses. Lambda's SnapStart starts many processes from one image of memory, in which a
 * seeded generator such as {@code ThreadLocalRandom} gives each of them the same numbers. {@code SecureRandom}, which
 * also makes UUIDs, does not.
 */
public final class Entropy {
    /** Safe for many threads, and too slow to call for each row. */
    public static final RandomGenerator RANDOM = new SecureRandom();

    private Entropy() {}
}
