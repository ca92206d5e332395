package dev.silt.compaction;

/** How much of the planned input has been rewritten. */
public record OptimizeProgress(long bytesDone, long bytesPlanned) {}
