package dev.silt.fuzz;

import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Sound input for a parser, and the code that reads it or a mutation of it. */
record Sample(String name, byte[] bytes, Consumer<byte[]> reader) {
    static Sample ofText(String name, String text, Consumer<String> reader) {
        return new Sample(
                name,
                text.getBytes(StandardCharsets.UTF_8),
                bytes -> reader.accept(new String(bytes, StandardCharsets.UTF_8)));
    }
}
