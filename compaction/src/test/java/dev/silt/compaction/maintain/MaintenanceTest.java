package dev.silt.compaction.maintain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.DamagedTableException;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintenanceTest {
    @TempDir
    Path folder;

    private final ManualClock clock = new ManualClock();
    private final SiltContext context = SiltContext.defaults().withClock(clock);

    private DeltaTable table(String name, int files) {
        DeltaTable table = DeltaTable.at(folder.resolve(name).toString(), context);
        for (int i = 0; i < files; i++) {
            table.append(List.of(Map.of("id", i)));
        }
        return table;
    }

    private Maintenance ofTheFolder() {
        return Maintenance.at(List.of(folder.toString()), context);
    }

    private String name(MaintenanceResult result) {
        return folder.relativize(Path.of(result.location())).toString();
    }

    private static List<Object> steps(MaintenanceResult result) {
        return List.of(
                result.filesCompacted(), result.checkpointed(), result.logFilesDeleted() > 0, result.filesVacuumed());
    }

    @Test
    void eachStepIsTakenOnlyWhenTheTableNeedsIt() {
        DeltaTable table = table("t", 3);

        assertThat(steps(Maintenance.of(table).run().get(0))).containsExactly(3L, true, false, 0L);
        assertThat(steps(Maintenance.of(table).run().get(0))).containsExactly(0L, false, false, 0L);
        clock.advance(Duration.ofDays(8));
        assertThat(steps(Maintenance.of(table).run().get(0))).containsExactly(0L, false, false, 3L);
        clock.advance(Duration.ofDays(30));
        assertThat(steps(Maintenance.of(table).run().get(0))).containsExactly(0L, false, true, 0L);

        assertThat(DeltaTable.open(table.location())
                        .snapshot()
                        .scan()
                        .where("id >= 0")
                        .count())
                .isEqualTo(3);
        assertThat(table.snapshot().version()).isEqualTo(3);
    }

    @Test
    void aFolderIsSearchedAtAnyDepthAndEachTableIsMaintainedOnce() throws IOException {
        Stream.of("a", "silver/b c", "silver/b c/inner", "_trash/d", "silver/.old")
                .forEach(name -> table(name, 2));
        Files.writeString(folder.resolve("README"), "The lake.");

        List<MaintenanceResult> results = Maintenance.at(List.of(folder + "/a/", folder.toString()), context)
                .run();

        assertThat(results).map(this::name).containsExactly("a", "silver/b c", "silver/b c/inner");
        assertThat(results).allMatch(result -> result.finished() && result.filesCompacted() == 2);
    }

    @Test
    void aTableThatFailsIsNotVacuumedAndDoesNotStopTheOthers() throws IOException {
        table("a", 2).delete("id = 0");
        table("b", 2);
        Files.writeString(folder.resolve("a/_delta_log/00000000000000000002.json"), "{\"remove\":");
        clock.advance(Duration.ofDays(8));

        List<MaintenanceResult> results = Maintenance.at(List.of(folder + "/0", folder.toString()), context)
                .run();

        assertThat(results).map(MaintenanceResult::finished).containsExactly(false, false, true);
        assertThat(results.get(0).failure()).isInstanceOf(TableNotFoundException.class);
        assertThat(results.get(1).failure()).isInstanceOf(DamagedTableException.class);
        assertThat(folder.resolve("a").toFile().list((parent, file) -> file.endsWith(".parquet")))
                .hasSize(2);
    }

    @Test
    void underATimeLimitTheLeastWorkGoesFirstAndTheNextRunDoesTheRest() {
        table("a", 6);
        table("b", 3);
        table("c", 1);
        List<String> order = new ArrayList<>();

        List<MaintenanceResult> results = ofTheFolder()
                .timeLimit(Duration.ofMinutes(10))
                .onTable(result -> {
                    order.add(name(result));
                    clock.advance(Duration.ofMinutes(6));
                })
                .run();

        assertThat(order).containsExactly("c", "b", "a");
        assertThat(results).map(MaintenanceResult::finished).containsExactly(false, true, true);
        assertThat(results).map(MaintenanceResult::failure).containsOnlyNulls();
        assertThat(ofTheFolder().run()).map(MaintenanceResult::filesCompacted).containsExactly(6L, 0L, 0L);
    }

    @Test
    void aCancellationEndsTheWholeRun() {
        table("a", 2);
        DeltaTable second = table("b", 2);
        List<MaintenanceResult> done = new ArrayList<>();

        assertThatThrownBy(ofTheFolder().onTable(done::add).cancelWhen(() -> !done.isEmpty())::run)
                .isInstanceOf(CancellationException.class);
        assertThat(second.snapshot().files()).hasSize(2);
    }
}
