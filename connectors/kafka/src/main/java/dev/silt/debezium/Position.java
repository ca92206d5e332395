package dev.silt.debezium;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.rows.BadValueException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An event's place in the database's log, as text that sorts in the order of the events of one key. Tables store it, so
 * its form must never change: numbers in 16 hexadecimal digits with dots between them, a slash, the digit of its {@link
 * Kind}, and any marks.
 */
final class Position {
    /** The column that holds the position of each row's last event. */
    static final String COLUMN = "_source_position";

    /** Marks an event of PostgreSQL's first transaction, which may have begun before the snapshot that it follows. */
    static final String FIRST_TRANSACTION = "*";

    /** Marks a row whose unavailable values are not those that the table has for its key. */
    static final String NEW_ROW = "!";

    /** Marks a stored row to which values were added, so that it counts as later than itself. */
    static final String COMPLETED = "+";

    private static final int DIGITS = 16;
    private static final int SQL_SERVER_DIGITS = 2 * DIGITS;
    /** PostgreSQL's {@code sequence}: the end of the last commit, and the event's own log sequence number. */
    private static final Pattern SEQUENCE = Pattern.compile("\\[(?:null|\"(\\d+)\"), ?(?:null|\"(\\d+)\")]");

    /** What an event does, in the order that holds among events at one place, such as the parts of a change of key. */
    enum Kind {
        SNAPSHOT,
        DELETE,
        /** Gives a row's new key the values of the row that is deleted at the same place. */
        MOVE,
        INSERT,
        UPDATE
    }

    private Position() {}

    /**
     * The position of an event with this {@code source}. The message's offset settles ties, except for PostgreSQL, which
     * has none.
     */
    @SuppressWarnings("EnumOrdinal")
    static String of(Datum source, Kind kind, long offset) {
        String connector = source.text("connector");
        String end = "/" + kind.ordinal();
        try {
            return switch (connector) {
                case "postgresql" -> ofPostgres(source, kind, end);
                case "mysql", "mariadb" -> {
                    String file = source.text("file");
                    yield join(
                                    number(file.substring(file.lastIndexOf('.') + 1)),
                                    number(source.text("pos")),
                                    number(source.text("row")),
                                    offset)
                            + end;
                }
                case "sqlserver" ->
                    logSequenceNumber(source.text("commit_lsn")) + "." + logSequenceNumber(source.text("change_lsn"))
                            + "." + join(number(source.text("event_serial_no")), offset) + end;
                case "oracle" -> {
                    long change = number(source.text("scn"));
                    yield join(Math.max(change, number(source.text("commit_scn"))), change, offset) + end;
                }
                case "" -> throw new BadValueException(0, "its \"source\" does not name the connector");
                default ->
                    throw new UnsupportedFeatureException("Silt cannot put the events of Debezium's connector "
                            + BadValueException.show(connector) + " in order. It knows those of PostgreSQL, MySQL,"
                            + " MariaDB, SQL Server and Oracle. Flatten the events and upsert them as plain messages.");
            };
        } catch (NumberFormatException e) {
            throw new BadValueException(0, "its \"source\" has no valid position: " + e.getMessage());
        }
    }

    static Kind kind(String position) {
        return Kind.values()[position.charAt(position.indexOf('/') + 1) - '0'];
    }

    /** What the events of one change have in common. */
    static String place(String position) {
        return position.substring(0, position.indexOf('/'));
    }

    /**
     * The position of an event of the {@link #FIRST_TRANSACTION} among those of its key. It follows any snapshot, and
     * other events by its own log sequence number.
     *
     * @param latest the key's latest position so far, or empty
     */
    static String settle(String position, String latest) {
        String own = position.substring(0, position.length() - FIRST_TRANSACTION.length());
        return latest.length() > DIGITS && latest.compareTo(own) > 0
                ? latest.substring(0, DIGITS) + own.substring(DIGITS)
                : own;
    }

    /**
     * A transaction is sent when it commits, so its changes may lie before those of an earlier one, or before a snapshot.
     * The end of the last commit lifts them above these.
     */
    private static String ofPostgres(Datum source, Kind kind, String end) {
        Matcher sequence = SEQUENCE.matcher(source.text("sequence"));
        boolean known = sequence.matches();
        String own = known && sequence.group(2) != null ? sequence.group(2) : source.text("lsn");
        if (own.isEmpty()) {
            throw new BadValueException(0, "its \"source\" has no \"lsn\"");
        }
        long lsn = number(own);
        if (kind == Kind.SNAPSHOT && !source.text("snapshot").equals("incremental")) {
            return join(lsn, 0) + end;
        }
        return known && sequence.group(1) != null
                ? join(Math.max(lsn, number(sequence.group(1))), lsn) + end
                : join(lsn, lsn) + end + FIRST_TRANSACTION;
    }

    private static String logSequenceNumber(String text) {
        String digits = text.replace(":", "").toLowerCase(Locale.ROOT);
        if (digits.length() > SQL_SERVER_DIGITS || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw new NumberFormatException(BadValueException.show(text));
        }
        return "0".repeat(SQL_SERVER_DIGITS - digits.length()) + digits;
    }

    private static long number(String text) {
        return text.isEmpty() ? 0 : Long.parseUnsignedLong(text);
    }

    private static String join(long... numbers) {
        StringJoiner text = new StringJoiner(".");
        for (long number : numbers) {
            text.add(HexFormat.of().toHexDigits(number));
        }
        return text.toString();
    }
}
