package dev.silt.interop;

import dev.silt.columnar.testing.Rows;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("services")
class DeltaRsReadsTest extends ReadsSiltTables {
    private static final Peer DELTA_RS = new Peer(
            Commands.python("SILT_DELTARS_CHECK", Path.of("peers", "deltars", "reader.py")),
            Path.of("target", "delta-rs.log"));

    @Override
    List<?> read(Path tableFolder, long version) {
        return (List<?>)
                Rows.comparable(DELTA_RS.call("rows", tableFolder, version).value());
    }
}
