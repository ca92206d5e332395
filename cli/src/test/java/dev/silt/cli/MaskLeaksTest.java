package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every kind of operation and failure on masked tables. After each, it searches all their files, decoded, and all
 * output, logs and stack traces for the raw values. Each of those has {@code secret} or {@code 1987-06} in it.
 */
class MaskLeaksTest {
    private static final String KEY = "a made-up key for tests";
    private static final String HEADER = "id,email,card,born,n\n";
    private static final String ROWS =
            HEADER + "1,secret1@x.org,secret-1111,1987-06-05,1\n2,secret2@x.org,secret-2222,1987-06-06,2\n";

    @TempDir
    Path folder;

    @TempDir
    Path elsewhere;

    private final ByteArrayOutputStream logs = new ByteArrayOutputStream();
    private final PrintStream standardError = System.err;
    private Path table;

    @BeforeEach
    void createTable() throws IOException {
        System.setErr(new PrintStream(logs, true, StandardCharsets.UTF_8));
        table = folder.resolve("t");
        Files.writeString(elsewhere.resolve("key"), KEY + "\n");
        ok(
                ROWS,
                "write",
                table,
                "-",
                "--mask email=hash",
                "--mask card=last4",
                "--mask born=year",
                "--partition-by card,initial=substring(email, 1, 7)",
                "--sort-by email",
                "--property delta.enableChangeDataFeed=true",
                "--property delta.enableDeletionVectors=true");
    }

    @AfterEach
    void restoreStandardError() {
        System.setErr(standardError);
    }

    /** An option is one argument with its value. */
    private Silt run(String input, Object... arguments) throws IOException {
        Silt run = Silt.run(
                input,
                false,
                Stream.concat(Stream.of(arguments), Stream.of("--debug", "--mask-key-file " + elsewhere.resolve("key")))
                        .map(Object::toString)
                        .flatMap(text -> Stream.of(text.split(" ", text.startsWith("--") ? 2 : 1)))
                        .toArray());
        assertThat(run.out() + run.err() + logs.toString(StandardCharsets.UTF_8) + StoredText.of(folder))
                .as("after %s", arguments[0])
                .doesNotContain("secret", "1987-06", KEY);
        return run;
    }

    private String ok(String input, Object... arguments) throws IOException {
        Silt run = run(input, arguments);
        assertThat(run.status()).as(run.err()).isZero();
        return run.out();
    }

    private void fails(String words, String input, Object... arguments) throws IOException {
        Silt run = run(input, arguments);
        assertThat(run.err().lines().findFirst().orElse("")).contains(words);
        assertThat(run.status()).isNotZero();
    }

    private String sql(String statement) {
        return statement.replace("$T", "delta.`" + table + "`");
    }

    @Test
    void noOperationStoresOrShowsARawValue() throws IOException {
        ok(HEADER + "3,secret3@x.org,secret-3333,1987-06-07,3\n", "write", table, "-");
        assertThat(ok("email,n\nsecret1@x.org,10\nsecret4@x.org,4\n", "merge", table, "-", "--on", "email"))
                .contains("inserted 1 row, updated 1 row");
        ok("email,n\nsecret4@x.org,5\n", "merge", table, "-", "--on email", "--sequence-by n", "--delete-when s.n = 5");
        assertThat(ok("", "update", table, "--set", "card = 'secret-9999'", "--where", "email = 'secret2@x.org'"))
                .contains("updated 1 row");
        assertThat(ok("", "delete", table, "--where", "email = 'secret3@x.org' OR card = 'secret-0'"))
                .contains("deleted 1 row");
        ok(ROWS, "write", table, "-", "--replace-where", "id < 3 OR card = 'secret-0'");
        ok("{\"id\":5,\"email\":\"secret5@x.org\"}\n", "ingest", table, "-", "--upsert-on email");
        ok("", "sql", sql("INSERT INTO $T (id, email, born) VALUES (6, 'secret6@x.org', '1987-06-08')"));
        ok("", "sql", sql("INSERT INTO $T SELECT * FROM $T WHERE id = 6"));
        ok(
                "",
                "sql",
                sql("MERGE INTO $T t USING (SELECT 7 AS id, 'secret7@x.org' AS mail) s ON t.id = s.id"
                        + " WHEN NOT MATCHED AND s.mail != 'secret0' THEN INSERT (id, email) VALUES (s.id, s.mail)"));
        ok("", "optimize", table, "--zorder-by id,email");
        ok("", "restore", table, "--version 2");
        assertThat(ok("email\nsecret1@x.org\n", "erase", table, "--keys -")).contains("deleted 1 row");
        ok("", "clone", table, folder.resolve("clone"));
        ok(ROWS, "write", folder.resolve("clone"), "-");
        for (String command : new String[] {"checkpoint", "read", "history", "inspect", "verify", "maintain"}) {
            ok("", command, table);
        }
        ok("", "changes", table, "--from 0");
        ok(ROWS, "write", table, "-", "--mode overwrite", "--overwrite-schema");
        ok(
                "",
                "sql",
                sql("CREATE OR REPLACE TABLE $T AS SELECT 'secret8@x.org' AS email, 'secret-8888' AS card,"
                        + " DATE '1987-06-08' AS born"));
    }

    @Test
    void noFailureShowsARawValue() throws IOException {
        String headless = "9,secret9@x.org,secret-9,1987-06-09,9\n";
        fails("line 2, column \"n\"", HEADER + "9,a,b,,secret9@x.org\n", "write", table, "-");
        fails("column \"born\"", HEADER + "9,a,b,1987-06-99,9\n", "write", table, "-");
        fails("not shown", HEADER + "9,secret9@x.org,secret,1987-06-09,9,secret\n", "write", table, "-");
        fails("not shown", HEADER + "9,\"secret9@x.org\n", "write", table, "-");
        fails("not shown", "{\"email\": secret9}\n", "write", table, "-", "--format json");
        fails("--merge-schema", "{\"secret9@x.org\": 1}\n", "write", table, "-");
        fails("not shown", "email,initial\nsecret9@x.org,secret9\n", "write", table, "-");
        fails("not shown", ROWS, "write", table, "-", "--replace-where card = 'secret-0'");
        fails("Nothing was committed", headless + headless, "write", table, "-");
        fails("Nothing was committed", headless + headless, "merge", table, "-", "--on id");
        fails("Nothing was committed", headless + headless, "write", folder.resolve("new"), "-", "--mask email=hash");
        fails("header", headless + headless, "erase", table, "--keys -");
        fails("same key", "email,n\nsecret1@x.org,1\nsecret1@x.org,2\n", "merge", table, "-", "--on email");
        fails(
                "lacks the masked column",
                "mail\nsecret1@x.org\n",
                "write",
                table,
                "-",
                "--mode overwrite",
                "--overwrite-schema");
        fails("same name", "mail\nsecret1@x.org\n", "merge", table, "-", "--on t.email = s.mail");
        fails("Nothing was committed", "", "update", table, "--set born = 'secret'");
        fails("Nothing was committed", "", "sql", sql("INSERT INTO $T (born) VALUES ('1987-06-99')"));
        fails("not shown", "v\nsecret\n", "write", folder.resolve("new"), "-", "--mask v=string(int(v))");
        fails("not shown", "{\"id\":\"secret9@x.org\"}\n", "ingest", table, "-");
        ok("", "sql", sql("ALTER TABLE $T ADD CONSTRAINT small CHECK (n < 5)"));
        fails("constraint", HEADER + headless, "write", table, "-");
    }

    @Test
    void deadLettersKeepTheirPlaceAndNotTheirBytes() throws IOException {
        String messages = "secret0\n{\"id\":1,\"email\":\"secret1@x.org\"}\n{\"email\":\"secret2\nsecret3\n";
        Path fresh = folder.resolve("fresh");
        Path letters = folder.resolve("letters");

        ok(messages, "ingest", fresh, "-", "--mask email=email", "--dead-letters " + letters, "--source feed");

        assertThat(Silt.rows(fresh)).containsExactly("1,s***@x.org");
        assertThat(Silt.rows(letters, "--columns", "offset")).hasSize(3).doesNotHaveDuplicates();
        fails("cannot be replayed", "", "ingest", fresh, "-", "--dead-letters " + letters, "--replay");
    }

    @Test
    void aSyncStoresAndShowsNoRawValue() throws IOException {
        Path source = elsewhere.resolve("source");
        Path copy = folder.resolve("copy");
        Silt.write(source, ROWS);
        ok("", "sync", source, copy, "--on email", "--mask email=hash", "--mask card=null", "--mask born=year");
        Silt.write(source, "id,email,ssn\n3,secret3@x.org,secret-ssn\n", "--merge-schema");
        Silt.ok("delete", source, "--where", "id = 1");

        ok("", "sync", source, copy);

        assertThat(Silt.rows(copy)).hasSize(2);
        Silt.write(source, "id,email\n4,secret3@x.org\n");
        fails("same key", "", "sync", source, copy);
        fails("same key", "", "sync", source, copy, "--copy-again");
    }
}
