package dev.silt.cli;

import java.util.ArrayList;
import java.util.List;

/** Parses an option's comma-separated list of names or SQL, such as {@code Cost Total $,bucket = pmod(id, 8)}. */
final class CommaList {
    private CommaList() {}

    /** Splits at the commas that are outside brackets and quotes. */
    static List<String> split(String text) {
        List<String> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '`' || c == '\'' || c == '"') {
                at = Math.max(at, text.indexOf(c, at + 1));
            } else if (c == '(' || c == ')') {
                depth += c == '(' ? 1 : -1;
            } else if (c == ',' && depth <= 0) {
                items.add(text.substring(start, at).strip());
                start = at + 1;
            }
        }
        if (!text.isBlank()) {
            items.add(text.substring(start).strip());
        }
        return items;
    }
}
