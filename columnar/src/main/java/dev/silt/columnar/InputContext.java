package dev.silt.columnar;

import java.nio.file.Path;
import java.util.concurrent.CancellationException;

/** What the write that reads an {@code Input} allows it to use. Any thread may ask. */
public interface InputContext {
    /** The most threads that the write uses, the caller's among them. */
    int threads();

    /** The bytes that the write, and all operations beside it, may hold. An input should hold a small part of that. */
    long memoryBudget();

    /** The folder for temporary files. An input deletes its own when its source is closed. */
    Path spillFolder();

    /**
     * Ends the reading if the write was cancelled. The write asks after each batch, so only an input that works long on
     * one batch needs to call this.
     *
     * @throws CancellationException if the write was cancelled or this thread interrupted
     */
    void checkCancelled();
}
