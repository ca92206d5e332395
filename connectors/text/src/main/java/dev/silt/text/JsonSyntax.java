package dev.silt.text;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.base.ParserBase;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.silt.columnar.BadRowException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * The layout and parser of a JSON file, whose rows are either objects one after another or the elements of one array.
 */
record JsonSyntax(boolean isArray, Spelling spelling) implements Syntax {
    JsonSyntax(String sample, TextOptions options) {
        this(sample.stripLeading().startsWith("["), new Spelling(null, false, options.dateOrder()));
    }

    static boolean starts(String sample) {
        String text = sample.stripLeading();
        return text.startsWith("{") || text.startsWith("[");
    }

    @Override
    public int cut(Chunk chunk) {
        byte[] text = chunk.text;
        int length = chunk.used;
        if (chunk.endsFile) {
            return length;
        }
        // A string cannot hold a raw line break, so a closing brace, a line break and an opening brace in sequence can
        // only be the boundary between two rows.
        for (int at = isArray ? 0 : length - 2; at > 0; at--) {
            if (text[at] == '\n' && text[at + 1] == '{') {
                int before = at;
                while (before > 0 && text[before] >= 0 && text[before] <= ' ') {
                    before--;
                }
                if (text[before] == '}') {
                    return at + 1;
                }
            }
        }
        return cutByDepth(text, length);
    }

    /** In an array, the last comma between rows; otherwise the end of the last row. */
    private int cutByDepth(byte[] text, int length) {
        int cut = 0;
        int depth = 0;
        for (int at = 0; at < length; at++) {
            byte c = text[at];
            if (c == '"') {
                for (at++; at < length && text[at] != '"'; at++) {
                    at += text[at] == '\\' ? 1 : 0;
                }
            } else if (c == '{' || c == '[') {
                depth++;
            } else if (c == '}' || c == ']') {
                cut = --depth == 0 && !isArray ? at + 1 : cut;
            } else if (c == ',' && depth == 1 && isArray) {
                cut = at;
            }
        }
        return cut;
    }

    @Override
    public boolean split(Chunk chunk, Cells rows) {
        rows.spelling = spelling;
        return JsonSplitter.split(chunk, isArray, rows);
    }

    @Override
    public void parse(Chunk chunk, Cells rows) {
        rows.spelling = spelling;
        int line = 0;
        String text = chunk.decode();
        try (JsonParser parser = JsonCells.parser(text)) {
            try {
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    line = ((ParserBase) parser).getTokenLineNr() - 1;
                    if (token == JsonToken.START_OBJECT && rows.size == rows.mostRows) {
                        String parsed = text.substring(
                                0, (int) parser.currentTokenLocation().getCharOffset());
                        chunk.leaveRest(
                                parsed.getBytes(StandardCharsets.UTF_8).length,
                                line,
                                parser.getParsingContext().getNestingDepth() > 1);
                        return;
                    } else if (token == JsonToken.START_OBJECT) {
                        rows.addRow(line);
                        JsonCells.addFields(rows, parser);
                    } else if (!token.isStructEnd()
                            && !(token.isStructStart()
                                    && parser.getParsingContext().getNestingDepth() == 1)) {
                        throw new BadValue(rows, "a row must be a JSON object, not " + Cells.quoted(parser.getText()));
                    }
                }
            } catch (BadValue e) {
                throw e.at(chunk.place(parser.currentTokenLocation().getLineNr() - 1L));
            } catch (JsonProcessingException e) {
                JsonLocation location = Objects.requireNonNullElse(e.getLocation(), parser.currentLocation());
                int faultLine = location.getLineNr() - 1;
                // A line that was cut short is noticed only on the next one.
                boolean begunAbove =
                        faultLine > line && parser.getParsingContext().getNestingDepth() > (isArray ? 1 : 0);
                String where = begunAbove && !(e instanceof JsonEOFException)
                        ? " at line " + (chunk.firstLine + faultLine)
                        : "";
                throw new BadRowException(
                        chunk.place(begunAbove ? line : faultLine),
                        null,
                        "the JSON is broken" + where + ": " + JsonCells.reason(e));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
