package dev.silt.services;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A Linux network namespace whose only interface is loopback, for a server that cannot be told where to listen. */
public final class LoopbackNamespace {
    private LoopbackNamespace() {}

    /** The command that runs another in a new namespace. */
    public static List<String> around(List<String> command) {
        List<String> whole = new ArrayList<>(List.of(
                "unshare",
                "--map-root-user",
                "--net",
                "sh",
                "-c",
                "PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec \"$@\"",
                "sh"));
        whole.addAll(command);
        return whole;
    }

    /** Why no namespace can be made here, or nothing if one can. */
    public static Optional<String> obstacle() throws InterruptedException {
        try {
            Process trial = new ProcessBuilder(around(List.of("true")))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(trial.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return trial.waitFor() == 0 ? Optional.empty() : Optional.of(output.strip());
        } catch (IOException e) {
            return Optional.of(e.toString());
        }
    }

    /** Throws unless this process has no address but loopback's. */
    static void requireInside() throws IOException {
        if (!NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .allMatch(InetAddress::isLoopbackAddress)) {
            throw new IOException(
                    "This server listens on every interface, so it runs only in a network namespace that has just loopback.");
        }
    }
}
