package dev.silt.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Lets the manual's tests run the command without starting a JVM for each call. */
public final class InProcess {
    private InProcess() {}

    /** Returns the exit status. */
    public static int run(List<String> arguments, InputStream in, OutputStream out, OutputStream err) {
        return Main.run(arguments, new Terminal(in, out, err, false, 0));
    }
}
