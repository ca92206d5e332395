package dev.silt.columnar.eval;

import dev.silt.columnar.task.CurrentOperation;

/**
 * The input of a regular expression, wrapped so that runaway backtracking can be cancelled: {@link #charAt} throws once
 * the current operation is cancelled.
 */
final class CancellableText implements CharSequence {
    private static final int READS_PER_CHECK = 1 << 16;

    private final String text;
    private int reads;

    CancellableText(String text) {
        this.text = text;
    }

    @Override
    public char charAt(int index) {
        if (++reads % READS_PER_CHECK == 0) {
            CurrentOperation.checkCancelled();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
