package dev.silt.columnar;

import org.jspecify.annotations.Nullable;

/**
 * The base class of Silt's errors. The message can be shown to a user, and gives the place, the cause and, where there
 * is one, the remedy.
 *
 * <p>The subclass says whose fault it is: the input's ({@link BadInputException}), the call's
 * ({@link InvalidCallException}), the store's ({@link StorageException}), the table's ({@link DamagedTableException}),
 * Silt's for lack of a feature ({@link UnsupportedFeatureException}), or another writer's ({@code ConflictException}).
 */
public class SiltException extends RuntimeException implements Cloneable {
    private static final long serialVersionUID = 1L;

    private String opening = "";
    private String ending = "";

    /** Makes an exception whose message can be shown to a user. */
    public SiltException(String message) {
        super(message);
    }

    /** Makes an exception with a cause, whose message can be shown to a user. */
    public SiltException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    final SiltException endWith(String sentence) {
        if (!getMessage().endsWith(sentence)) {
            ending += " " + sentence;
        }
        return this;
    }

    final SiltException again(String sentence) {
        try {
            SiltException copy = (SiltException) clone();
            copy.opening = sentence.isEmpty() ? opening : sentence + " " + opening;
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public String getMessage() {
        return opening + super.getMessage() + ending;
    }
}
