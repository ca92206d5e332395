package dev.silt.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.silt.columnar.BadRowException;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Messages joined into one text. Each must be exactly one object, or two broken ones could pass for one or two rows.
 *
 * @param ends where each message ends in the text
 */
record MessageSyntax(int[] ends) implements RowParser {
    @Override
    public void parse(Chunk chunk, Cells rows) {
        String place = chunk.file();
        try (JsonParser parser = JsonCells.parser(chunk.text())) {
            int start = 0;
            for (int end : ends) {
                JsonToken token = parser.nextToken();
                if (token != JsonToken.START_OBJECT) {
                    String found = token == null
                            ? "empty"
                            : token.isStructStart() ? "an array" : Cells.quoted(parser.getText());
                    throw new BadValue(rows, "a message must be a JSON object, not " + found);
                }
                boolean startsInside = parser.currentTokenLocation().getCharOffset() >= start;
                rows.addRow(0);
                JsonCells.addFields(rows, parser);
                if (!startsInside || parser.currentLocation().getCharOffset() > end) {
                    throw notOneObject(rows);
                }
                start = end;
            }
            if (parser.nextToken() != null) {
                throw notOneObject(rows);
            }
        } catch (BadValue e) {
            throw e.at(place);
        } catch (JsonProcessingException e) {
            throw new BadRowException(place, null, "the JSON is broken: " + JsonCells.reason(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static BadValue notOneObject(Cells rows) {
        return new BadValue(rows, "a message must hold one JSON object and nothing else");
    }
}
