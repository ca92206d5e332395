package dev.silt.compaction.rewrite;

import dev.silt.table.model.DataFile;
import java.io.Serializable;
import java.util.List;

/** A bin, and the files that now hold its rows. */
public record Rewritten(Bin bin, List<DataFile> files) implements Serializable {}
