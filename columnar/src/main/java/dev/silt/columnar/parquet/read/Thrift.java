package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.DamagedDataException;
import java.io.ByteArrayInputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads Thrift structures, allowing no string or list to claim more room than the bytes at hand. */
final class Thrift {
    private Thrift() {}

    /** Fills {@code structure}, and returns the number of bytes that it took. */
    static int read(TBase<?, ?> structure, Span bytes, String what) {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes.data(), bytes.offset(), bytes.length());
        try {
            TConfiguration limits =
                    new TConfiguration(Integer.MAX_VALUE, Integer.MAX_VALUE, TConfiguration.DEFAULT_RECURSION_DEPTH);
            structure.read(new TCompactProtocol(new TIOStreamTransport(limits, in), bytes.length(), bytes.length()));
        } catch (TException | RuntimeException | StackOverflowError e) {
            throw new DamagedDataException(what + " cannot be parsed", e);
        }
        return bytes.length() - in.available();
    }
}
