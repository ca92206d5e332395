package dev.silt.columnar.parquet.read;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import java.io.ByteArrayInputStream;
import java.util.AbstractList;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Parses Thrift structures. No string or list may declare a size above the bytes available, so a damaged length cannot
 * cause a huge allocation.
 */
final class Thrift {
    private static final int LARGE_FOOTER_BYTES = 512 << 10;
    private static final int EMPTY_LIST_OF_STRUCTS = 0x0c;

    // Thrift's own constants for these are not in Parquet's shaded jar.
    private static final byte STOP_TYPE = 0;
    private static final byte STRUCT_TYPE = 12;
    private static final byte LIST_TYPE = 15;

    private Thrift() {}

    /**
     * Parses a footer. In a large one the row groups stay serialized and are parsed on each access, because the parsed
     * objects take about ten times as much memory.
     */
    static FileMetaData readFooter(BufferedRange bytes) {
        FileMetaData footer = new FileMetaData();
        int[] places = bytes.length() > LARGE_FOOTER_BYTES ? findRowGroups(bytes) : new int[0];
        if (places.length <= 3) {
            read(footer, bytes, "the footer");
            return footer;
        }
        int end = places[places.length - 1];
        ByteSink rest = new ByteSink();
        rest.write(bytes.data(), bytes.offset(), places[0]);
        rest.write(EMPTY_LIST_OF_STRUCTS);
        rest.write(bytes.data(), bytes.offset() + end, bytes.length() - end);
        read(footer, new BufferedRange(0, rest.array(), 0, rest.size()), "the footer");
        return footer.setRow_groups(new AbstractList<>() {
            @Override
            public RowGroup get(int index) {
                int start = places[Objects.checkIndex(index, size()) + 1];
                RowGroup group = new RowGroup();
                read(
                        group,
                        new BufferedRange(0, bytes.data(), bytes.offset() + start, places[index + 2] - start),
                        "the footer");
                return group;
            }

            @Override
            public int size() {
                return places.length - 2;
            }
        });
    }

    /**
     * Returns offsets in the footer: the start of the list of row groups, the start of each, and the end of the last.
     */
    private static int[] findRowGroups(BufferedRange footer) {
        ByteArrayInputStream in = new ByteArrayInputStream(footer.data(), footer.offset(), footer.length());
        try {
            TCompactProtocol protocol = protocol(in);
            protocol.readStructBegin();
            for (TField field = protocol.readFieldBegin(); field.type != STOP_TYPE; field = protocol.readFieldBegin()) {
                if (field.id == FileMetaData._Fields.ROW_GROUPS.getThriftFieldId() && field.type == LIST_TYPE) {
                    IntStream.Builder places = IntStream.builder().add(footer.length() - in.available());
                    for (int left = protocol.readListBegin().size; left > 0; left--) {
                        places.add(footer.length() - in.available());
                        TProtocolUtil.skip(protocol, STRUCT_TYPE);
                    }
                    return places.add(footer.length() - in.available()).build().toArray();
                }
                TProtocolUtil.skip(protocol, field.type);
            }
            return new int[0];
        } catch (TException | RuntimeException | StackOverflowError e) {
            throw new DamagedDataException("the footer cannot be parsed", e);
        }
    }

    private static TCompactProtocol protocol(ByteArrayInputStream in) throws TException {
        TConfiguration limits =
                new TConfiguration(Integer.MAX_VALUE, Integer.MAX_VALUE, TConfiguration.DEFAULT_RECURSION_DEPTH);
        return new TCompactProtocol(new TIOStreamTransport(limits, in), in.available(), in.available());
    }

    /** Fills {@code structure}, and returns the number of bytes that it took. */
    static int read(TBase<?, ?> structure, BufferedRange bytes, String what) {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes.data(), bytes.offset(), bytes.length());
        try {
            structure.read(protocol(in));
        } catch (TException | RuntimeException | StackOverflowError e) {
            throw new DamagedDataException(what + " cannot be parsed", e);
        }
        return bytes.length() - in.available();
    }
}
