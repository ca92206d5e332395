package dev.silt.cli;

import dev.silt.columnar.StorageException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * The standard streams. All text on them is UTF-8.
 *
 * @param interactive whether a person sees standard output
 * @param progressWidth the columns of the terminal that standard error goes to, or 0 if it goes to none
 */
record Terminal(InputStream in, OutputStream out, OutputStream err, boolean interactive, int progressWidth) {

    /**
     * The process's streams. Java cannot tell which of them are terminals, so the launcher passes that in system
     * properties.
     */
    static Terminal system() {

        return new Terminal(
                // Unlike System.in, a channel stops waiting when Ctrl-C interrupts the command.
                Channels.newInputStream(new FileInputStream(FileDescriptor.in).getChannel()),
                new FileOutputStream(FileDescriptor.out),
                System.err,
                Boolean.getBoolean("silt.interactive"),
                Integer.getInteger("silt.progressWidth", 0));
    }

    /** Whether a person both types standard input and sees standard output. */
    boolean hasKeyboard() {
        return interactive && Boolean.getBoolean("silt.keyboard");
    }

    Terminal withoutOutput() {
        return new Terminal(in, OutputStream.nullOutputStream(), err, false, progressWidth);
    }

    Terminal toStandardError() {
        return new Terminal(in, err, err, true, progressWidth);
    }

    Terminal withoutProgress() {
        return new Terminal(in, out, err, interactive, 0);
    }

    /** Writes data. Throws {@link ClosedPipeException} if its reader has gone. */
    void write(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            // Java does not expose EPIPE, so look for it in the message.
            if (String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("pipe")) {
                throw new ClosedPipeException(e);
            }
            throw StorageException.of("write to standard output", e);
        }
    }

    /** Prints a line on standard output, with its control characters escaped. */
    void println(String line) {
        print(Printable.line(line) + "\n");
    }

    /** Prints text on standard output without escaping it, so it must not hold untrusted data. */
    void print(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        write(bytes, 0, bytes.length);
    }

    /** Prints a line on standard error, with its control characters escaped. */
    void note(String line) {
        printError(Printable.line(line) + "\n");
    }

    /** Prints text on standard error without escaping it, so it must not hold untrusted data. */
    void printError(String text) {
        try {
            err.write(text.getBytes(StandardCharsets.UTF_8));
            err.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The program that read standard output has ended, as {@code head} does. */
    static final class ClosedPipeException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        ClosedPipeException(IOException cause) {
            super(cause);
        }
    }
}
