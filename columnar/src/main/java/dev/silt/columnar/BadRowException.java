package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/** An input row that cannot be stored as it is. */
public final class BadRowException extends BadInputException {
    private static final long serialVersionUID = 1L;

    private final String place;
    private final @Nullable String column;
    private final String problem;

    /**
     * Describes one bad row.
     *
     * @param place where the row is, such as {@code events.csv line 4812}
     * @param column the dotted path of the column, or null if the whole row is at fault
     * @param problem a sentence without its full stop, such as {@code "21,5 C" is not a DOUBLE}
     */
    public BadRowException(String place, @Nullable String column, String problem) {
        super(place + (column == null ? "" : ", column \"" + column + "\"") + ": " + problem + ".");
        this.place = place;
        this.column = column;
        this.problem = problem;
    }

    /** Returns where the row is in the input, such as {@code events.csv line 4812}. */
    public String place() {
        return place;
    }

    /** Returns the dotted path of the column, or null if the whole row is at fault. */
    public @Nullable String column() {
        return column;
    }

    /** Returns what is wrong with the row, without its place and column. */
    public String problem() {
        return problem;
    }
}
