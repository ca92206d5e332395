package dev.silt.debezium;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.rows.BadValueException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Encodes an event's position in the source database's log as text, such that one key's events sort in order.
 *
 * <p>Tables store this text, so its form must never change. It has hexadecimal numbers with dots between them, a slash,
 * the digit of the event's {@link Kind}, and any of the suffixes below.
 */
final class SourcePosition {
    /** The column that holds the position of each row's last event. */
    static final String COLUMN = "_source_position";

    /**
     * Suffix for an event of PostgreSQL's first streamed transaction, which may have begun before the initial snapshot.
     */
    static final String FIRST_TRANSACTION = "*";

    /** Suffix for a row whose placeholders must not be filled from the table's row with the same key. */
    static final String NEW_ROW = "!";

    /**
     * Suffix for a row whose placeholders were filled later. It sorts after the row's old position, so the merge
     * applies it.
     */
    static final String COMPLETED = "+";

    private static final int DIGITS = 16;
    private static final int SQL_SERVER_DIGITS = 2 * DIGITS;
    /** PostgreSQL's {@code sequence}: the end of the last commit, and the event's own log sequence number. */
    private static final Pattern SEQUENCE = Pattern.compile("\\[(?:null|\"(\\d+)\"), ?(?:null|\"(\\d+)\")]");

    /**
     * What an event does. Events at the same log position, such as the parts of a key change, are applied in this
     * order.
     */
    enum Kind {
        SNAPSHOT,
        DELETE,
        /** Gives a row's new key the values of the row that is deleted at the same log position. */
        MOVE,
        INSERT,
        UPDATE
    }

    private SourcePosition() {}

    /**
     * Returns the position of an event with this {@code source} field. The Kafka offset breaks ties, except for
     * PostgreSQL, whose positions have none.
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

    /** Returns a position without its kind and suffixes. The delete and the insert of a key change share this part. */
    static String logPosition(String position) {
        return position.substring(0, position.indexOf('/'));
    }

    /**
     * Returns the final position of a {@link #FIRST_TRANSACTION} event. It sorts after its key's snapshot row, and
     * among other events by its own log sequence number.
     *
     * @param latest the key's latest position so far, or empty
     */
    static String resolve(String position, String latest) {
        String own = position.substring(0, position.length() - FIRST_TRANSACTION.length());
        return latest.length() > DIGITS && latest.compareTo(own) > 0
                ? latest.substring(0, DIGITS) + own.substring(DIGITS)
                : own;
    }

    /**
     * PostgreSQL sends a transaction when it commits, so its changes can have lower log sequence numbers than those of
     * a transaction sent earlier, or of the snapshot. The position therefore starts with the greater of the event's own
     * number and the end of the previous commit.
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
