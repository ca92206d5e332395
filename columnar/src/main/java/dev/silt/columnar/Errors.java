package dev.silt.columnar;

/** Adds context to an exception's message without changing its type. */
@Internal
public final class Errors {
    private Errors() {}

    /**
     * Appends a sentence to the exception's message, such as "Nothing was committed.", and returns the same exception.
     */
    public static SiltException endWith(SiltException failure, String sentence) {
        return failure.endWith(sentence);
    }

    /**
     * Copies an exception so that a later call can throw it again, with {@code sentence} before its message unless that
     * is empty. Throwing the same object twice would break try-with-resources, since an exception cannot suppress
     * itself.
     */
    public static SiltException again(SiltException failure, String sentence) {
        return failure.again(sentence);
    }
}
