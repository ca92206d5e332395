package dev.silt.columnar.compute;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;

/** A cast or an expression failed on one row, for example by overflow, division by zero or unparsable text. */
public final class EvaluationException extends BadInputException {
    private static final long serialVersionUID = 1L;

    private final int row;
    private final String problem;

    /** {@code problem} is a sentence without its full stop. */
    public EvaluationException(int row, String problem) {
        this(row, problem, "");
    }

    private EvaluationException(int row, String problem, String place) {
        super(place + problem + ".");
        this.row = row;
        this.problem = problem;
    }

    /** The failure of one row, with the message of another error. */
    public static EvaluationException of(int row, SiltException error) {
        return new EvaluationException(row, String.valueOf(error.getMessage()).replaceFirst("\\.$", ""));
    }

    /** The row's number in its vector or batch, from 0. */
    public int row() {
        return row;
    }

    public String problem() {
        return problem;
    }

    /** The same failure, with a message that starts with a place such as {@code events.csv line 4812}. */
    public EvaluationException at(String place) {
        return new EvaluationException(row, problem, place + ": ");
    }
}
