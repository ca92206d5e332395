package dev.silt.debezium;

import static dev.silt.debezium.Events.UNAVAILABLE;
import static dev.silt.debezium.Events.postgres;
import static dev.silt.debezium.Events.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.DeltaTable;
import dev.silt.table.messages.MessageTable;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumUpsertTest {
    @TempDir
    Path folder;

    private Events events;

    @BeforeEach
    void open() {
        events = new Events(folder);
    }

    @AfterEach
    void close() {
        events.close();
    }

    @Test
    void replayedAndLateEventsChangeNothing() {
        events.upsert("r", 10, 1, "a", "A").upsert("c", 20, 2, "b", "B").upsert("u", 30, 1, "c", "C");
        events.delete(40, 2).commit();
        events.upsert("r", 10, 1, "a", "A").upsert("c", 20, 2, "b", "B");
        assertThat(events.rows()).containsExactly("1 c C");
        assertThat(events.upsert("c", 50, 2, "d", "D").delete(40, 2).rows()).containsExactly("1 c C", "2 d D");
    }

    @Test
    void anUnavailableValueKeepsTheLatestOneWhetherStoredOrWaiting() {
        events.upsert("c", 10, 1, "a", "A").upsert("u", 20, 1, "b", UNAVAILABLE);
        assertThat(events.rows()).containsExactly("1 b A");
        assertThat(events.upsert("u", 30, 1, "c", UNAVAILABLE).rows()).containsExactly("1 c A");
        events.upsert("u", 40, 1, "d", "D").commit();
        events.upsert("c", 10, 1, "a", "A").upsert("u", 50, 1, "e", UNAVAILABLE).upsert("u", 60, 1, "f", UNAVAILABLE);
        assertThat(events.rows()).containsExactly("1 f D");
    }

    @Test
    void everyTypeOfPlaceholderKeepsTheStoredValue() {
        events.fields(
                "{'type':'int32','field':'id'},{'type':'bytes','field':'b'},{'type':'array','items':{'type':'string'},"
                        + "'field':'s'},{'type':'array','items':{'type':'int64'},'field':'n'},{'type':'array','items':"
                        + "{'type':'bytes'},'field':'bs'},{'type':'map','keys':{'type':'string'},'values':{'type':'string'},'field':'m'}");
        events.send("c", postgres(1, 10), 1, null, "{'id':1,'b':'AQ==','s':['x'],'n':[1,null],'m':{'k':'v'}}");
        String lacking = "{'id':1,'b':'%2$s','s':['%1$s'],'n':%3$s,'bs':['%2$s'],'m':{'%1$s':'%1$s'}}"
                .formatted(
                        UNAVAILABLE,
                        Base64.getEncoder().encodeToString(Events.bytes(UNAVAILABLE)),
                        UNAVAILABLE.chars().boxed().toList());
        for (int lsn = 20; lsn < 22; lsn++) {
            assertThat(events.send("u", postgres(1, lsn), 1, null, lacking).rows())
                    .containsExactly("1 01 [x] [1, null] null {k=v}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dc", "cd", "d|c", "c|d", "c|ud", "cu|d", "d|cu"})
    void aChangedKeyTakesItsUnavailableValueAlongInAnyOrderOfPartitions(String steps) {
        events.upsert("c", 10, 1, "a", "A").commit().upsert("u", 15, 1, "a", "B");
        for (int i = 0; i < steps.length(); i++) {
            switch (steps.charAt(i)) {
                case 'd' -> events.leave(20, 1, 2);
                case 'c' -> events.upsert("c", 20, 2, "b", UNAVAILABLE);
                case 'u' -> events.upsert("u", 30, 2, "b", UNAVAILABLE);
                default -> events.commit();
            }
        }
        assertThat(events.rows()).containsExactly("2 b B");
    }

    @Test
    void keysThatAreSwappedWithoutHeadersKeepTheirValues() {
        events.upsert("c", 10, 1, "a", "A").upsert("c", 11, 2, "b", "B").commit();
        events.delete(20, 1).upsert("c", 20, 3, "a", UNAVAILABLE);
        events.delete(21, 2).upsert("c", 21, 1, "b", UNAVAILABLE);
        events.delete(22, 3).upsert("c", 22, 2, "a", UNAVAILABLE);
        assertThat(events.rows()).containsExactly("1 b B", "2 a A");
    }

    @Test
    void aValueThatWasNeverSentIsNotTakenFromAnEarlierRowOfTheKey() {
        events.upsert("c", 10, 1, "a", "A").commit().delete(20, 1).upsert("c", 30, 1, "b", UNAVAILABLE);
        assertThat(events.rows()).containsExactly("1 b " + UNAVAILABLE);
    }

    @Test
    void aTruncationDeletesOlderRowsOfAnyWriterAndNoNewerOnes() {
        events.upsert("c", 10, 1, "a", "A").upsert("c", 40, 4, "newer", "D").commit();
        try (Events other = new Events(folder)) {
            other.upsert("c", 20, 2, "waiting", "B");
            events.truncate(30);
            other.commit().upsert("c", 25, 3, "late", "C").commit().upsert("c", 50, 1, "again", "E");
        }
        assertThat(events.truncate(30).truncate(5).rows()).containsExactly("1 again E", "4 newer D");
    }

    @Test
    void aTruncationOutlastsOtherConsumersThatAddColumns() {
        events.upsert("c", 1, 1, "a", "A").commit();
        DeltaTable other = DeltaTable.open(folder.toString());
        CompletableFuture<Void> adding = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 40; i++) {
                MessageTable.addColumns(other, new StructType().add("added" + i, StringType.STRING));
            }
        });
        for (int position = 10; !adding.isDone(); position += 10) {
            events.upsert("c", position, 2, "b", "B").commit().truncate(position + 5);
        }
        adding.join();
        assertThat(other.snapshot().schema().fieldNames()).contains("added0", "added39");
        assertThat(events.truncate(2).rows()).isEmpty();
    }

    @Test
    void transactionsThatBeganBeforeTheSnapshotStillFollowIt() {
        events.send("r", postgres(null, 100), 1, null, row(1, "a", "A"));
        events.send("r", postgres(null, 100), 2, null, row(2, "a", "A")).commit();
        events.send("u", postgres(null, 90), 1, null, row(1, "b", "B")).commit();
        events.send("u", postgres(null, 91), 1, null, row(1, "c", "C"));
        events.send("u", postgres(110, 80), 2, null, row(2, "d", "D")).commit();
        events.send("u", postgres(null, 90), 1, null, row(1, "b", "B"));
        assertThat(events.rows()).containsExactly("1 c C", "2 d D");
        assertThat(events.send("r", postgres(null, 200), 2, null, row(2, "e", "E"))
                        .rows())
                .contains("2 e E");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'mysql','file':'bin.%s','pos':4,'row':0",
                "'sqlserver','commit_lsn':'00000027:%s0:0005','change_lsn':null",
                "'oracle','scn':'%s'"
            })
    void otherDatabasesAreOrderedByTheirOwnPositionsAndThenByOffset(String source) {
        String early = "{'connector':" + source.formatted("0999999") + "}";
        String late = "{'connector':" + source.formatted("1000000") + "}";
        events.fields(null).send("c", late, 1, null, row(1, "b", "B")).commit();
        assertThat(events.send("c", early, 1, null, row(1, "a", "A")).rows()).containsExactly("1 b B");
        assertThat(events.send("d", late, 1, row(1, "b", "B"), null).rows()).isEmpty();
    }

    @Test
    void aKeyOfTheUsersOwnMayChangeInAnUpdate() {
        try (Events byName = new Events(folder, "name")) {
            byName.upsert("c", 10, 1, "a", "A").commit();
            byName.send("u", postgres(1, 20), 1, row(1, "a", "A"), row(1, "b", "A"));
            assertThat(byName.rows()).containsExactly("1 b A");
            assertThatThrownBy(() -> byName.upsert("u", 30, 1, "c", "A")).hasMessageContaining("REPLICA IDENTITY FULL");
        }
    }

    @Test
    void aPlaceholderIsNeverMaskedInThePlaceOfAValue() {
        DeltaTable.create(folder.toString(), "id INT, name STRING, big STRING")
                .run()
                .write(List.of())
                .mask("big", "last4")
                .run();
        assertThatThrownBy(() -> events.upsert("u", 10, 1, "a", UNAVAILABLE)).hasMessageContaining("mask");
        assertThat(events.rows()).isEmpty();
    }

    @Test
    void generatedColumnsFollowAChangedKey() {
        DeltaTable.create(folder.toString(), "id INT NOT NULL, name STRING NOT NULL, big STRING")
                .partitionBy("odd=id % 2")
                .run();
        events.upsert("c", 10, 1, "a", "A").commit().leave(20, 1, 2).commit();
        assertThat(events.upsert("c", 20, 2, "b", UNAVAILABLE).rows()).containsExactly("2 b A 0");
    }
}
