package dev.silt.columnar;

/** What Silt's modules do with an error on its way to the caller. */
@Internal
public final class Errors {
    private Errors() {}

    /** Adds a last sentence that only the whole operation can vouch for, and keeps the exception's type. */
    public static SiltException endWith(SiltException failure, String sentence) {
        return failure.endWith(sentence);
    }

    /**
     * The same failure for a later call, with its type and fields, and with a first sentence unless that is empty. One object
     * thrown twice would break a try-with-resources.
     */
    public static SiltException again(SiltException failure, String sentence) {
        return failure.again(sentence);
    }
}
