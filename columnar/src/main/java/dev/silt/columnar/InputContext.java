package dev.silt.columnar;

import java.nio.file.Path;
import java.util.concurrent.CancellationException;

/** The threads, memory and temporary folder that a write allows its {@code Input} to use. It is thread-safe. */
public interface InputContext {
    /** Returns the most threads that the write uses, the caller's included. */
    int threads();

    /**
     * Returns the memory budget in bytes, which the write shares with the other operations of its context. An input
     * should hold only a small part of it.
     */
    long memoryBudget();

    /** Returns the folder for temporary files. An input must delete its own when its source is closed. */
    Path spillFolder();

    /**
     * Throws if the write was cancelled. The write checks after each batch, so only an input that spends a long time on
     * one batch needs to call this.
     *
     * @throws CancellationException if the write was cancelled or this thread interrupted
     */
    void checkCancelled();
}
