package dev.silt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.compaction.clone.Clone;
import dev.silt.compaction.erase.Erasure;
import dev.silt.compaction.restore.Restore;
import dev.silt.sql.sync.Sync;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.ingest.Appender;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What masks make of values, and which operations they refuse. {@link MaskLeaksTest} searches for raw values. */
class MasksTest {
    private static final String KEY = "a made-up key for tests";
    private static final SiltContext CONTEXT = SiltContext.defaults().withMaskKey(KEY);

    @TempDir
    Path folder;

    record Person(long id, String email) {}

    private DeltaTable table(String name) {
        return DeltaTable.at(folder.resolve(name).toString(), CONTEXT);
    }

    private DeltaTable people(String mask) {
        DeltaTable table = table("people");
        table.write(List.of(new Person(1, "ann@x.org"), new Person(2, "bob@x.org")))
                .mask("email", mask)
                .run();
        return table;
    }

    private static List<Object> values(DeltaTable table, String column) {
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            return rows.map(row -> row.get(column)).toList();
        }
    }

    @Test
    void theRowsOfALargeBatchKeepTheirPlacesAndTheirNulls() {
        List<Person> people = IntStream.range(10_000, 15_000)
                .mapToObj(id -> new Person(id, id % 7 == 0 ? null : "card " + id))
                .toList();
        DeltaTable table = table("t");
        table.write(people).mask("email", "last4").run();

        assertThat(values(table, "email"))
                .isEqualTo(people.stream()
                        .map(person -> person.email() == null
                                ? null
                                : "***" + person.email().substring(6))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "redact | Ann Lee | ***",
                "last4 | 4111111111111234 | ***1234",
                "last4 | 1234 | ***",
                "email | ann@x.org | a***@x.org",
                "email | Ann <ann@x.org> Lee | ***",
                "email | no address | ***",
                "null | Ann |",
                "concat(left(v, 1), '.') | Ann | A."
            })
    void textIsMaskedOnceHoweverOftenItIsWritten(String mask, String raw, String masked) {
        DeltaTable table = table("t");
        table.write(List.of(Map.of("id", 1, "v", raw))).mask("v", mask).run();
        table.append(List.of(Map.of("id", 2, "v", raw)));
        table.update().set("id = id + 10, v = v").run();

        assertThat(values(table, "v")).containsExactly(masked, masked);
    }

    @Test
    void aHashStartsAsTheHmacAndIsTheSameForANumberAndItsText() throws GeneralSecurityException {
        DeltaTable table = table("t");
        table.write(List.of(new Person(42, "42")))
                .mask("id", "hash")
                .mask("email", "HASH")
                .run();
        table.append(List.of(new Person(42, "42")));
        table.append(List.of(Map.of("id", 42, "email", "42")));
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(KEY.getBytes(UTF_8), "HmacSHA256"));

        assertThat(values(table, "id"))
                .hasSize(3)
                .containsOnly(values(table, "email").get(0));
        assertThat((String) values(table, "id").get(0))
                .hasSize(64)
                .startsWith(HexFormat.of().formatHex(mac.doFinal("42".getBytes(UTF_8)), 0, 24));
    }

    @Test
    void datesAreCutAndNestedFieldsAreMasked() {
        DeltaTable table = table("t");
        table.write(List.of(Map.of(
                        "born", LocalDate.of(1987, 6, 5),
                        "seen", Instant.parse("2024-03-09T10:00:00Z"),
                        "home", Map.of("city", "Oslo", "street", "Storgata 1"),
                        "phones", List.of("5550001", "5550002"),
                        "kin", List.of(Map.of("email", "bob@x.org")))))
                .mask("born", "year")
                .mask("seen", "month")
                .mask("home.street", "redact")
                .mask("phones", "last4")
                .mask("kin.element.email", "email")
                .run();
        table.update().set("home.street = 'Lillegata 2'").run();

        assertThat(table.snapshot().scan().maps())
                .containsExactly(Map.of(
                        "born", LocalDate.of(1987, 1, 1),
                        "seen", Instant.parse("2024-03-01T00:00:00Z"),
                        "home", Map.of("city", "Oslo", "street", "***"),
                        "phones", List.of("***0001", "***0002"),
                        "kin", List.of(Map.of("email", "b***@x.org"))));
    }

    @Test
    void aHashedKeyMatchesInMergesUpsertsAndDeletes() {
        DeltaTable table = people("hash");

        assertThat(table.merge(List.of(new Person(3, "ann@x.org")))
                        .on("email")
                        .whenMatchedUpdateAll()
                        .whenNotMatchedInsertAll()
                        .run()
                        .rowsUpdated())
                .isEqualTo(1);
        try (Appender upserts = table.appender().upsertOn("email").open()) {
            upserts.append(new Person(4, "bob@x.org")).join();
        }
        assertThat(values(table, "id")).containsExactlyInAnyOrder(3L, 4L);
        assertThat(table.delete("email IN (?)", List.of("ann@x.org")).rowsDeleted())
                .isEqualTo(1);
        assertThatThrownBy(() -> Erasure.of(table).where("email LIKE 'bob%'").run())
                .hasMessageContaining("only = and IN");
        assertThat(Erasure.of(table).where("email = 'bob@x.org'").run().rowsDeleted())
                .isEqualTo(1);
    }

    @Test
    void rowsThatAreWrittenBackKeepTheirHashes() {
        DeltaTable table = people("hash");
        List<Object> hashes = values(table, "email");

        table.write(table.snapshot().scan()).overwrite().overwriteSchema().run();
        table.write(table.snapshot().scan().stream(Person.class).toList())
                .overwrite()
                .run();
        table.update().set("email = coalesce(email, 'x')").run();
        table.append(List.of(new Person(3, "ann@x.org")));

        assertThat(values(table, "email")).containsExactlyInAnyOrder(hashes.get(0), hashes.get(1), hashes.get(0));
    }

    @Test
    void anExpressionIsAppliedOnceOrTheOperationIsRefused() {
        DeltaTable table = people("concat('#', length(email))");

        table.merge(List.of(new Person(1, "annette@x.org"), new Person(3, "c@x.org")))
                .on("id")
                .whenMatched()
                .update("email = s.email")
                .whenNotMatchedInsertAll()
                .run();
        try (Appender upserts = table.appender().upsertOn("id").open()) {
            upserts.append(new Person(4, "dora@x.org")).join();
        }
        table.update().set("email = 'abc'").where("id = 2").run();

        assertThat(values(table, "email")).containsExactlyInAnyOrder("#13", "#3", "#7", "#10");
        assertThatThrownBy(() -> table.update().set("email = upper(email)").run())
                .hasMessageContaining("twice");
        assertThatThrownBy(() -> table.append(table.snapshot().scan())).hasMessageContaining("twice");
        Silt.run("sql", "INSERT INTO delta.`" + table.location() + "` SELECT * FROM delta.`" + table.location() + "`")
                .failed(1, "twice");
    }

    @Test
    void aMissingOrDifferentKeyIsRefused() {
        String location = people("hash").location();
        List<Person> rows = List.of(new Person(3, "c@x.org"));

        for (String key : List.of("", "another made-up key")) {
            DeltaTable table = DeltaTable.open(location, CONTEXT.withMaskKey(key));
            for (Runnable write : List.<Runnable>of(
                    () -> table.append(rows),
                    () -> table.write(rows).overwrite().overwriteSchema().run(),
                    () -> table.merge(rows).on("id").whenNotMatchedInsertAll().run(),
                    () -> table.update().set("email = 'c@x.org'").run(),
                    () -> table.delete("email = 'ann@x.org'"),
                    () -> table.appender().open().close())) {
                assertThatThrownBy(write::run)
                        .isInstanceOf(InvalidCallException.class)
                        .hasMessageContaining("SILT_MASK_KEY");
            }
            assertThat(table.snapshot().version()).isZero();
        }
    }

    @Test
    void aMaskThatMergesValuesCannotBeAKey() {
        DeltaTable table = people("email");
        List<Person> rows = List.of(new Person(3, "alice@x.org"));

        for (Runnable use : List.<Runnable>of(
                () -> table.merge(rows).on("email").whenMatchedUpdateAll().run(),
                () -> table.appender().upsertOn("email").open().close(),
                () -> Erasure.of(table)
                        .keys(List.of(Map.of("email", "al@x.org")))
                        .run(),
                () -> Erasure.of(table).where("email = 'ann@x.org'").run(),
                () -> Sync.of(table, table("copy"))
                        .on("email")
                        .mask("email", "last4")
                        .run())) {
            assertThatThrownBy(use::run).hasMessageContaining("cannot identify rows");
        }
    }

    @Test
    void aMaskIsRefusedWhereItWouldNotHold() {
        DeltaTable raw = table("raw");
        List<Person> rows = List.of(new Person(1, "ann@x.org"));
        raw.append(rows);
        DeltaTable masked = people("hash");

        assertThatThrownBy(() -> raw.write(rows).mask("email", "hash").run()).hasMessageContaining("stored without it");
        assertThatThrownBy(() -> raw.merge(rows)
                        .on("id")
                        .mask("email", "hash")
                        .whenMatchedUpdateAll()
                        .run())
                .hasMessageContaining("stored without it");
        assertThatThrownBy(() -> masked.write(rows).mask("email", "last4").run())
                .hasMessageContaining("cannot be changed");
        assertThatThrownBy(() -> table("t").write(rows).mask("emial", "hash").run())
                .hasMessageContaining("no column \"emial\"");
        assertThatThrownBy(() -> table("t").write(rows).mask("email", "hsah").run())
                .hasMessageContaining("a mask is hash, null");
        assertThatThrownBy(() -> Clone.of(raw, masked).replace().run()).hasMessageContaining("take away the mask");
        raw.write(rows).overwrite().mask("email", "redact").run();
        assertThatThrownBy(() -> Restore.of(raw).toVersion(0).run()).hasMessageContaining("take away the mask");
    }

    @Test
    void aMergeMasksTheColumnThatItAdds() {
        DeltaTable table = people("hash");

        table.merge(List.of(Map.of("id", 1, "card", 4111111111111234L)))
                .on("id")
                .mergeSchema()
                .mask("card", "last4")
                .whenMatchedUpdateAll()
                .run();

        assertThat(values(table, "card")).containsExactlyInAnyOrder("***1234", null);
    }

    @Test
    void aMaskFollowsARenameAndAClone() {
        DeltaTable table = people("upper(left(email, 1))");
        table.setProperties(Map.of("delta.columnMapping.mode", "name"));
        table.alter().renameColumn("email", "mail").run();
        Clone.of(table, table("copy")).run();

        table("copy").append(List.of(Map.of("id", 3, "mail", "carl@x.org")));

        assertThat(values(table("copy"), "mail")).containsExactlyInAnyOrder("A", "B", "C");
    }

    @Test
    void rawRowsAndANewMaskCannotBothWinARace() {
        List<Person> rows = List.of(new Person(1, "ann@x.org"));
        for (String name : List.of("a", "b", "c")) {
            table(name).write(List.of()).schema("id BIGINT, email STRING").run();
        }
        AtomicBoolean first = new AtomicBoolean(true);
        AtomicBoolean second = new AtomicBoolean(true);

        assertThatThrownBy(() -> table("a")
                        .write(rows)
                        .mask("email", "hash")
                        .onProgress(step -> once(first, () -> table("a").append(rows)))
                        .run())
                .hasMessageContaining("stored without it");
        assertThatThrownBy(() -> table("b")
                        .write(rows)
                        .onProgress(step -> once(second, () -> mask(table("b"))))
                        .run())
                .isInstanceOf(ConflictException.class);
        try (Appender appender =
                table("c").appender().maxDelay(Duration.ofHours(1)).open()) {
            CompletableFuture<Long> waiting = appender.append(rows);
            mask(table("c"));
            appender.flush();
            assertThatThrownBy(waiting::join).hasCauseInstanceOf(BadInputException.class);
            CompletableFuture<Long> again = appender.append(rows);
            appender.flush();
            again.join();
        }
        assertThat(values(table("b"), "email")).isEmpty();
        assertThat(values(table("c"), "email")).containsExactly("***");
    }

    private static void mask(DeltaTable table) {
        table.write(List.of()).mask("email", "redact").run();
    }

    private static void once(AtomicBoolean due, Runnable action) {
        if (due.getAndSet(false)) {
            action.run();
        }
    }

    @Test
    void aMaskedCopyFollowsDeletesAndGetsNewColumnsOnlyWhenNamed() {
        DeltaTable source = table("source");
        DeltaTable copy = table("copy");
        source.append(List.of(
                Map.of("email", "ann@x.org", "home", Map.of("city", "Oslo")),
                Map.of("email", "bob@x.org", "home", Map.of("city", "Rome"))));
        Sync.of(source, copy).on("email").mask("email", "hash").run();
        source.delete("email = 'ann@x.org'");
        source.write(List.of(Map.of(
                        "email", "c@x.org",
                        "home", Map.of("city", "Bern", "street", "Gasse 1"),
                        "phone", "5550001",
                        "plan", "free")))
                .mergeSchema()
                .run();

        Sync.of(source, copy).run();
        assertThat(values(copy, "home")).containsExactlyInAnyOrder(Map.of("city", "Rome"), Map.of("city", "Bern"));
        Sync.of(source, copy).copyAgain().run();
        assertThat(copy.snapshot().schema().fieldNames()).containsExactlyInAnyOrder("email", "home");

        Sync.of(source, copy).mask("phone", "last4").run();
        assertThat(values(copy, "phone")).containsExactlyInAnyOrder("***0001", null);
        assertThat(copy.snapshot().schema().fieldNames()).doesNotContain("plan");
        Sync.of(source, copy).select("* EXCEPT (plan), plan").copyAgain().run();
        assertThat(values(copy, "plan")).containsExactlyInAnyOrder("free", null);
        assertThat(values(copy, "home")).containsExactlyInAnyOrder(Map.of("city", "Rome"), Map.of("city", "Bern"));
        assertThatThrownBy(() -> Sync.of(source, copy).mask("plan", "redact").run())
                .hasMessageContaining("stored without it");
    }
}
