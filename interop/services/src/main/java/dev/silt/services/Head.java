package dev.silt.services;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first line and the headers of an HTTP/1.1 request or response. */
public record Head(List<String> lines) {
    /** The next head, or null if the connection has ended. */
    static @Nullable Head read(InputStream in) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            lines.add(line);
        }
        return lines.isEmpty() ? null : new Head(lines);
    }

    public String method() {
        return lines.get(0).split(" ", -1)[0];
    }

    /** The path and query of a request. */
    public String target() {
        return lines.get(0).split(" ", -1)[1];
    }

    /** A header's value, which is empty if it is missing. */
    public String header(String name) {
        return lines.stream()
                .filter(line -> isHeader(line, name))
                .map(line -> line.substring(name.length() + 1).strip())
                .findFirst()
                .orElse("");
    }

    /** Whether this request stores bytes. GCS takes them in a POST. */
    public boolean isUpload() {
        return method().equals("PUT") || (method().equals("POST") && target().startsWith("/upload/"));
    }

    public boolean isCommit() {
        return isUpload() && target().matches(".*\\d{20}\\.json([?&].*)?");
    }

    @Override
    public String toString() {
        return lines.get(0);
    }

    Head without(String name) {
        return new Head(lines.stream().filter(line -> !isHeader(line, name)).toList());
    }

    byte[] bytes() {
        return (String.join("\r\n", lines) + "\r\n\r\n").getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The body that follows this head, with any chunk framing still in it. */
    byte[] body(InputStream in) throws IOException {
        if (!header("Transfer-Encoding").equals("chunked")) {
            return exactly(in, Integer.parseInt("0" + header("Content-Length")));
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int size = -1; size != 0; ) {
            String line = line(in);
            size = Integer.parseInt("0" + line, 16);
            body.write((line + "\r\n").getBytes(StandardCharsets.ISO_8859_1));
            body.write(exactly(in, size + 2));
        }
        return body.toByteArray();
    }

    private static byte[] exactly(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private static boolean isHeader(String line, String name) {
        return line.regionMatches(true, 0, name + ":", 0, name.length() + 1);
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
