package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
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
        int length = 0;
        for (byte[] message : messages) {
            length = Math.addExact(length, message.length + 1);
        }
        CharBuffer text = CharBuffer.allocate(length);
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        int[] ends = new int[messages.size()];
        for (int i = 0; i < ends.length; i++) {
            int start = text.position();
            if (decoder.reset()
                    .decode(ByteBuffer.wrap(messages.get(i)), text, true)
                    .isError()) {
                throw new BadRowException(NAME, null, "the text is not valid UTF-8");
            }
            if (text.get(start) == '\ufeff') {
                text.put(start, ' ');
            }
            ends[i] = text.position();
            text.put('\n');
        }
        Cells rows =
                Cells.parse(new Chunk(NAME, new MessageSyntax(ends), text.flip().toString(), 1, ends.length), table);
        Shape shape = new Shape("");
        for (Cells field : rows.fields().values()) {
            if (field.declared != null) {
                shape.field(field.name);
            }
        }
        return new Batch((StructVector) Conversion.to(rows, shape.schema(table)), null);
    }
}
