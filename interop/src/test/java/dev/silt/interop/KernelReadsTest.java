package dev.silt.interop;

import dev.silt.columnar.testing.Rows;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import java.nio.file.Path;
import java.util.List;

class KernelReadsTest extends ReadsSiltTables {
    private static final Peer KERNEL = new Peer(
            Commands.kernel("KernelReader", List.of("-XX:TieredStopAtLevel=1")), Path.of("target", "kernel.log"));

    @Override
    List<?> read(Path tableFolder, long version) {
        return (List<?>)
                Rows.comparable(KERNEL.call("rows", tableFolder, version).value());
    }
}
