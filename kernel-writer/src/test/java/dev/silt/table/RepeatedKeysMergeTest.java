package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Merges for which one match decides, where many rows on both sides have the same key. */
class RepeatedKeysMergeTest {
    @TempDir
    Path folder;

    record Row(long id, long key, long value) {}

    /** Trying every pair would take 20,000,000,000 steps. */
    @Test
    void oneKeyInAllRowsTakesLinearWork() {
        DeltaTable table = DeltaTable.create(folder.toString(), Row.class).run();
        table.append(LongStream.range(0, 200_000).mapToObj(id -> new Row(id, 1, id)));
        List<Row> source =
                LongStream.range(0, 100_000).mapToObj(id -> new Row(-id, 1, id)).toList();

        table.merge(source).on("key").whenNotMatchedInsertAll().run();
        assertThat(table.snapshot().scan().count()).isEqualTo(200_000);

        table.merge(source)
                .on("t.key = s.key AND t.value >= s.value")
                .whenMatched()
                .delete()
                .run();
        assertThat(table.snapshot().scan().count()).isZero();
    }

    @Test
    void firstMatchesGiveWhatAllMatchesWould() {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            List<Row> target = rows(random, 0, 900);
            List<Row> source = rows(random, 1000, 2500);
            boolean hasRest = seed % 2 == 0;
            boolean deletesMatched = seed % 3 == 1;
            boolean deletesUnmatched = seed % 3 == 2;
            BiPredicate<Row, Row> on = (t, s) -> t.key() == s.key() && (!hasRest || t.value() == s.value() + 1);
            DeltaTable table = DeltaTable.create(folder.resolve("t" + seed).toString(), Row.class)
                    .context(SiltContext.defaults().withMemoryBudget(seed < 6 ? 100_000 : 50 << 20))
                    .run();
            table.append(target.subList(0, 400));
            table.append(target.subList(400, 900));

            MergeBuilder merge = table.merge(source)
                    .on("t.key = s.key" + (hasRest ? " AND t.value > s.value AND t.value < s.value + 2" : ""));
            if (deletesMatched) {
                merge.whenMatched().delete();
            }
            merge.whenNotMatchedInsertAll();
            if (deletesUnmatched) {
                merge.whenNotMatchedBySource().delete();
            }
            merge.run();

            Stream<Row> kept = target.stream()
                    .filter(t -> source.stream().anyMatch(s -> on.test(t, s)) ? !deletesMatched : !deletesUnmatched);
            Stream<Row> inserted = source.stream().filter(s -> target.stream().noneMatch(t -> on.test(t, s)));
            try (Stream<Row> stored = table.snapshot().scan().stream(Row.class)) {
                assertThat(stored.map(Row::id).sorted().toList())
                        .as("seed " + seed)
                        .isEqualTo(Stream.concat(kept, inserted).map(Row::id).toList());
            }
        }
    }

    /** Keys from a range that partly overlaps the other side's. */
    private static List<Row> rows(Random random, long firstId, int count) {
        return LongStream.range(firstId, firstId + count)
                .mapToObj(id -> new Row(id, firstId / 500 + random.nextInt(9), random.nextInt(300)))
                .toList();
    }
}
