package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructType;
import java.util.List;

/** Messages that each hold one JSON object in UTF-8, parsed together. */
@Internal
public final class JsonMessages {
    private static final String NAME = "message";

    private JsonMessages() {}

    /**
     * One row for each message, with those of the table's columns that they name. If any message is bad it throws {@link
     * BadRowException}, whose place means nothing: parse fewer at a time to find out which.
     */
    public static Batch parse(List<byte[]> messages, StructType table) {
        Chunk chunk = new Chunk();
        int[] ends = new int[messages.size()];
        chunk.start(NAME, new MessageSyntax(ends), 1);
        chunk.reserve(Math.toIntExact(
                messages.stream().mapToLong(message -> message.length).sum() + 1));
        for (int i = 0; i < ends.length; i++) {
            byte[] message = messages.get(i);
            if (!Utf8.isValid(message, 0, message.length)) {
                throw new BadRowException(NAME, null, "the text is not valid UTF-8");
            }
            chunk.append(message, 0, message.length);
            ends[i] = chunk.used;
        }
        chunk.endAt(chunk.used);
        Cells rows = new Cells(chunk, table);
        rows.parse();
        requireDeclared(rows);
        Shape shape = new Shape("");
        rows.fields().forEach(field -> shape.field(field.name));
        return new Batch((StructVector) Conversion.to(rows, shape.schema(table)), null);
    }

    private static void requireDeclared(Cells cells) {
        if (cells.declared == null) {
            throw cells.error(cells.size - 1, "the table has no such field");
        }
        cells.fields().forEach(JsonMessages::requireDeclared);
        if (cells.hasElements()) {
            requireDeclared(cells.elements());
        }
    }
}
