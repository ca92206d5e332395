package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Merges whose source is cut into many parts, into a table that is not in the order of their keys. */
class SpilledMergeTest {
    private static final SiltContext SMALL = SiltContext.defaults().withMemoryBudget(200_000);

    @TempDir
    Path folder;

    record Pair(long id, long value) {}

    @Test
    void manyPartsGiveTheRowsAndTheChangesThatOneDoes() {
        for (int seed = 0; seed < 12; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = new StructType()
                    .add("a", data.primitiveType())
                    .add("b", data.primitiveType())
                    .add("value", LongType.LONG)
                    .add("rank", LongType.LONG);
            List<Batch> target = Stream.generate(() -> data.batch(schema, 900))
                    .limit(3)
                    .map(rows -> ranked(rows, 0))
                    .toList();
            List<Batch> source = Stream.of(target.get(1), data.batch(schema, 2000), target.get(2))
                    .map(rows -> ranked(rows, 1))
                    .toList();
            List<List<String>> results = new ArrayList<>();
            for (SiltContext context : List.of(SiltContext.defaults(), SMALL)) {
                DeltaTable table = DeltaTable.create(
                                folder.resolve(seed + "-" + results.size()).toString(), schema)
                        .property("delta.enableChangeDataFeed", "true")
                        .property("delta.enableDeletionVectors", "" + (seed % 2 == 0))
                        .context(context)
                        .run();
                target.forEach(table::append);
                MergeBuilder merge = table.merge(source).on(seed % 3 == 0 ? "t.a <=> s.a" : "a", "t.b <=> s.b");
                if (seed % 4 == 0) {
                    // A repeated key stays in the source, and may lie in several parts.
                    merge.whenMatched().delete();
                } else {
                    merge.on("value")
                            .sequenceBy("rank")
                            .whenMatched()
                            .update("value = s.value % 7")
                            .whenNotMatchedBySource("t.value % 2 = 0")
                            .update("value = 1");
                }
                merge.whenNotMatchedInsertAll().run();
                List<String> rows = new ArrayList<>(MergeTest.rows(table));
                try (Stream<Map<String, Object>> changes = table.changesFrom(4).maps()) {
                    changes.map(row -> Stream.of("a", "b", "value", "_change_type")
                                    .map(row::get)
                                    .map(Rows::comparable)
                                    .toList()
                                    .toString())
                            .sorted()
                            .forEach(rows::add);
                }
                results.add(rows);
            }
            assertThat(results.get(1)).as("seed " + seed).isEqualTo(results.get(0));
        }
    }

    @Test
    void aLargerSourceReadsNoFileMoreOften() {
        assertThat(readsOfOneFile(20_000)).isLessThanOrEqualTo(readsOfOneFile(5000));
    }

    private static Batch ranked(Batch rows, long rank) {
        return Batch.of(
                rows.schema(),
                rows.column(0),
                rows.column(1),
                rows.column(2),
                Vector.repeat(LongType.LONG, rank, rows.size()));
    }

    private long readsOfOneFile(int sourceRows) {
        Path location = folder.resolve("t" + sourceRows);
        DeltaTable created = DeltaTable.create(location.toString(), Pair.class)
                .property("delta.enableChangeDataFeed", "true")
                .run();
        created.append(LongStream.range(0, 1000).mapToObj(row -> new Pair(row * 7 % 1000 * 20, 0)));
        String path = created.snapshot().files().get(0).storagePath();
        FaultyStorage storage = FaultyStorage.over(location);
        DeltaTable table = Internals.table(storage, SMALL);

        table.merge(LongStream.range(0, sourceRows)
                        .mapToObj(row -> new Pair(row * (20_000 / sourceRows), row * (20_000 / sourceRows) + 1)))
                .on("id")
                .whenMatchedUpdateAll()
                .run();

        long reads = storage.takeRequests().stream()
                .filter(request -> request.verb() == Verb.READ && request.path().equals(path))
                .count();
        assertThat(table.snapshot().scan().where("value = id + 1").count()).isEqualTo(1000);
        try (Stream<Map<String, Object>> changes = table.changesFrom(2).maps()) {
            assertThat(changes).hasSize(2000);
        }
        return reads;
    }
}
