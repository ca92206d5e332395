package dev.silt.bench.trial;

import java.util.List;

/** Where a program that embeds an engine runs. */
public enum Host {
    /** Every core, and a JVM with no options. */
    DEFAULT,
    /** One core, and a JVM that is sized for a function with 512 MB. Nothing limits the memory of other engines. */
    LAMBDA;

    List<String> jvmOptions() {
        return this == DEFAULT
                ? List.of()
                : List.of("-XX:MaxRAM=512m", "-XX:MaxRAMPercentage=75", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    }
}
