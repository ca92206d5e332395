package dev.silt.interop.debezium;

import dev.silt.services.Postgres;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;

/** A table of PostgreSQL that changes at random. */
final class SourceTable implements AutoCloseable {
    /** Its columns as text, in PostgreSQL's SQL and in Spark's. */
    private static final String IN_POSTGRES =
            "id, name, price, round(ratio, 18), day, to_char(seen, 'YYYY-MM-DD HH24:MI:SS.US'),"
                    + " to_char(paid AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), tags[2], md5(body), md5(scan), md5(doc::text),"
                    + " rank";

    static final String IN_SPARK = "id, name, price, ratio, day, date_format(seen, 'yyyy-MM-dd HH:mm:ss.SSSSSS'),"
            + " date_format(paid, 'yyyy-MM-dd HH:mm:ss.SSSSSS'), tags[1], md5(body), md5(scan), md5(doc), rank";

    static final int LAST_ID = Integer.MAX_VALUE;

    private final Connection connection;
    private final Random random;
    private final List<Integer> ids = new ArrayList<>();
    private final List<Integer> deleted = new ArrayList<>();
    private int nextId;
    private boolean hasRank;

    SourceTable(int port, Random random) throws Exception {
        this.random = random;
        connection = connect(port);
        connection.setAutoCommit(false);
        run("CREATE TABLE items (id int PRIMARY KEY, name text NOT NULL, price numeric(12, 2), ratio numeric, day date,"
                + " seen timestamp, paid timestamptz, tags text[], body text, scan bytea, doc jsonb)");
        connection.commit();
    }

    /** Commits transactions of one to five statements. */
    void change(int transactions) throws SQLException {
        for (int i = 0; i < transactions; i++) {
            for (int statements = 1 + random.nextInt(5); statements > 0; statements--) {
                changeOneRow();
            }
            connection.commit();
        }
    }

    void addColumn() throws SQLException {
        run("ALTER TABLE items ADD COLUMN rank smallint");
        connection.commit();
        hasRank = true;
    }

    /** Inserts the row that shows when Debezium has sent everything. */
    void insertLast() throws SQLException {
        insert(LAST_ID);
        connection.commit();
    }

    void truncate() throws SQLException {
        run("TRUNCATE items");
        connection.commit();
        deleted.addAll(ids);
        ids.clear();
    }

    /** Each row's values as text. */
    List<List<String>> rows() throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT " + IN_POSTGRES + " FROM items ORDER BY id")) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(String.valueOf(result.getString(i)));
                }
                rows.add(row);
            }
        }
        connection.commit();
        return rows;
    }

    /** Whether PostgreSQL has stored values out of line, which it leaves out of updates. */
    boolean hasLargeValues() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT pg_relation_size(reltoastrelid) > 0 FROM pg_class WHERE relname = 'items'")) {
            return result.next() && result.getBoolean(1);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void changeOneRow() throws SQLException {
        int choice = random.nextInt(20);
        if (ids.size() < 10 || choice < 7) {
            insert(choice == 0 && !deleted.isEmpty() ? deleted.remove(deleted.size() - 1) : nextId++);
            return;
        }
        int index = random.nextInt(ids.size());
        int id = ids.get(index);
        if (choice < 14) {
            run("UPDATE items SET name = ?, price = price + 0.01 WHERE id = ?", text(3) + " é'\"", id);
        } else if (choice < 16) {
            run("UPDATE items SET body = ?, day = NULL WHERE id = ?", maybeLarge(), id);
        } else if (choice < 18) {
            run("DELETE FROM items WHERE id = ?", id);
            deleted.add(ids.remove(index));
        } else if (id > 0) {
            // Each key changes once, to one that is new: changes that overtake each other need REPLICA IDENTITY FULL.
            ids.set(index, -nextId++);
            run("UPDATE items SET id = ? WHERE id = ?", ids.get(index), id);
        }
        if (hasRank && choice % 2 == 0) {
            run("UPDATE items SET rank = ? WHERE id = ?", random.nextInt(1000), id);
        }
    }

    private void insert(int id) throws SQLException {
        Instant time = Instant.ofEpochSecond(random.nextInt(), 1000L * random.nextInt(1_000_000));
        run(
                "INSERT INTO items VALUES (?, ?, ?, ?, ?::date, ?::timestamp, ?::timestamptz, ARRAY['a', ?], ?,"
                        + " convert_to(?, 'UTF8'), jsonb_build_object('text', ?::text))",
                id,
                text(4),
                BigDecimal.valueOf(random.nextInt(), 2),
                BigDecimal.valueOf(1 + random.nextInt(1_000_000), random.nextInt(6)),
                time.toString(),
                time.toString(),
                time.toString(),
                text(2),
                maybeLarge(),
                maybeLarge(),
                maybeLarge());
        ids.add(id);
    }

    /** PostgreSQL stores a large value out of line, and then leaves it out of updates that do not change it. */
    private String maybeLarge() {
        int choice = random.nextInt(200);
        return choice < 20 ? null : text(choice < 120 ? 10 : choice < 199 ? 6_000 : 150_000);
    }

    private String text(int bytes) {
        byte[] noise = new byte[bytes];
        random.nextBytes(noise);
        return Base64.getEncoder().encodeToString(noise);
    }

    private void run(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            statement.execute();
        }
    }

    private static Connection connect(int port) throws Exception {
        while (true) {
            try {
                return DriverManager.getConnection(
                        "jdbc:postgresql://127.0.0.1:" + port + "/postgres", Postgres.USER, "");
            } catch (SQLException e) {
                if (!"57P03".equals(e.getSQLState())) {
                    throw e;
                }
                // It is still starting.
                Thread.sleep(100);
            }
        }
    }
}
