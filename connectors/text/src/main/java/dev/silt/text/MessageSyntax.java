package dev.silt.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.silt.columnar.BadRowException;
import java.io.IOException;

/**
 * Parses JSON messages that were concatenated into one chunk. Each must be exactly one object within its own bounds,
 * since otherwise two broken messages could combine into valid rows.
 *
 * @param ends where each message ends in the text
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record MessageSyntax(int[] ends) implements RowParser {
    @Override
    public boolean split(Chunk chunk, Cells rows) {
        byte[] json = chunk.text;
        int start = 0;
        for (int end : ends) {
            int open = JsonValues.afterSpace(json, start);
            rows.addRow(0);
            int close = json[open] == '{' ? JsonSplitter.addFields(rows, json, open + 1) : -1;
            if (close < 0 || close > end || JsonValues.afterSpace(json, close) < end) {
                return false;
            }
            start = end;
        }
        return true;
    }

    @Override
    public void parse(Chunk chunk, Cells rows) {
        int start = 0;
        for (int end : ends) {
            try (JsonParser parser = JsonCells.parser(chunk.text, start, end)) {
                add(parser, rows);
            } catch (BadValue e) {
                throw e.at(chunk.fileName);
            } catch (JsonProcessingException e) {
                throw new BadRowException(chunk.fileName, null, "the JSON is broken: " + JsonCells.reason(e));
            } catch (IOException e) {
                throw new BadRowException(chunk.fileName, null, "the JSON is broken: " + e.getMessage());
            }
            start = end;
        }
    }

    private static void add(JsonParser parser, Cells rows) throws IOException {
        JsonToken token = parser.nextToken();
        if (token != JsonToken.START_OBJECT) {
            String found =
                    token == null ? "empty" : token.isStructStart() ? "an array" : Cells.quoted(parser.getText());
            throw new BadValue(rows, "a message must be a JSON object, not " + found);
        }
        rows.addRow(0);
        JsonCells.addFields(rows, parser);
        if (parser.nextToken() != null) {
            throw new BadValue(rows, "a message must hold one JSON object and nothing else");
        }
    }
}
