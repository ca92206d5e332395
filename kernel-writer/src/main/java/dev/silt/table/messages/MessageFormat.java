package dev.silt.table.messages;

import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.StructType;
import java.util.List;

/** An encoding of messages, such as JSON. */
@FunctionalInterface
public interface MessageFormat {
    /** Makes one row of each message's value, for a table with these columns. Throws if any of them is bad. */
    Batch parse(List<byte[]> values, StructType table);
}
