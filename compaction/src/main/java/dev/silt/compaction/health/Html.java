package dev.silt.compaction.health;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A piece of HTML that is safe to embed. Text should enter it through {@link #of}, which escapes it. */
record Html(String markup) {

    /** Fills a {@link String#format} template. Numbers and markup go in as they are, and anything else as text. */
    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the classpath.
    static Html of(String template, Object... values) {
        Object[] safe = Stream.of(values)
                .map(value -> value instanceof Html html
                        ? html.markup
                        : value instanceof Number ? value : escape(value.toString()))
                .toArray();
        return new Html(String.format(Locale.ROOT, template, safe));
    }

    static Html join(Stream<Html> parts) {
        return new Html(parts.map(Html::markup).collect(Collectors.joining("\n")));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                // Control characters, lone surrogates and bidirectional overrides could garble the page.
                .replaceAll("[\\p{Cc}\\p{Cs}\\u202A-\\u202E\\u2066-\\u2069]", "\uFFFD");
    }
}
