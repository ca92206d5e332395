package dev.silt.text;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Resolves a column's decimal mark or date order by reading the whole CSV file, when its first rows are ambiguous. */
final class LateSpellings {
    private final SourceFile file;
    private final Map<String, DateEvidence> dates = new HashMap<>();
    private final Map<String, Optional<DecimalMark>> marks = new HashMap<>();

    LateSpellings(SourceFile file) {
        this.file = file;
    }

    /** The column's spelling, refined by what the whole file shows. {@code flag} is one of {@link ValueKinds#UNCLEAR}. */
    synchronized Spelling settle(Cells column, int flag) {
        Spelling known = column.spelling;
        if (!file.canBeReadAgain()) {
            return known;
        }
        if (flag == ValueKinds.UNCLEAR_DATE) {
            DateEvidence evidence = dates.computeIfAbsent(column.name, this::dates);
            return new Spelling(known.mark(), known.commaLikely(), evidence.order());
        }
        Optional<DecimalMark> mark = marks.computeIfAbsent(column.name, this::mark);
        return new Spelling(mark.orElse(null), known.commaLikely(), known.order());
    }

    private DateEvidence dates(String column) {
        DateEvidence evidence = new DateEvidence();
        forEachValue(column, evidence::add);
        return evidence;
    }

    private Optional<DecimalMark> mark(String column) {
        char delimiter = ((CsvSyntax) Objects.requireNonNull(file.syntax())).delimiter();
        Set<DecimalMark> proven = EnumSet.noneOf(DecimalMark.class);
        Set<DecimalMark> assumed = EnumSet.noneOf(DecimalMark.class);
        forEachValue(column, value -> {
            DecimalMark mark = SpelledNumbers.evidence(value);
            if (mark != null) {
                proven.add(mark);
            } else if (delimiter != ';' && value.indexOf('.') >= 0) {
                // Unless the delimiter is a semicolon, values such as 1.234 have already been read as fractions.
                assumed.add(DecimalMark.POINT);
            }
        });
        if (!proven.isEmpty()) {
            proven.addAll(assumed);
        }
        return Optional.ofNullable(DecimalMarkInference.agreedMark(proven, delimiter));
    }

    private void forEachValue(String column, Consumer<String> action) {
        Chunk chunk = new Chunk();
        Cells rows = new Cells(chunk, null);
        try (FileChunks chunks = file.chunks(new AtomicLong())) {
            while (chunks.next(chunk)) {
                rows.parse();
                Cells cells = rows.field(column);
                for (int i = 0; i < cells.size; i++) {
                    action.accept(cells.text(i).strip());
                }
            }
        }
    }
}
