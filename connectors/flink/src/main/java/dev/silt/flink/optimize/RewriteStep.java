package dev.silt.flink.optimize;

import dev.silt.columnar.memory.SpillFile;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.rewrite.DistributedRewrite;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Writes the new files. It rewrites undivided bins as they arrive. For divided bins it spills the rows to local disk,
 * and writes each cell at the end of the input.
 */
final class RewriteStep implements MessageStep {
    private final Job job;
    private final Storage storage;
    private final Resources resources;
    private final Outbox out;
    private final SpillFile spill;
    private final Map<Cell, List<Spilled>> cells = new HashMap<>();

    private record Cell(int bin, int number) {}

    private record Spilled(long position, int length, int rows) {}

    RewriteStep(Job job, Storage storage, Resources resources, Outbox out) {
        this.job = job;
        this.storage = storage;
        this.resources = resources;
        this.out = out;
        this.spill = new SpillFile(resources.spillFolder());
    }

    @Override
    public Outbox out() {
        return out;
    }

    @Override
    public boolean handle(Message message) {
        if (message instanceof Message.Whole whole) {
            send(
                    0,
                    new Message.Done(
                            whole.bin(),
                            whole.files().files(),
                            job.layout().rewrite(whole.files(), storage, resources)));
        } else if (message instanceof Message.Rows rows) {
            DistributedRewrite.Block block = rows.block();
            cells.computeIfAbsent(new Cell(rows.bin(), block.cell()), unused -> new ArrayList<>())
                    .add(new Spilled(spill.append(block.bytes()), block.bytes().length, block.rows()));
        } else {
            return false;
        }
        return true;
    }

    @Override
    public void flush() {
        cells.forEach((cell, blocks) -> {
            long rows = blocks.stream().mapToLong(Spilled::rows).sum();
            List<DataFile> files =
                    job.divided(cell.bin()).division().write(rows, () -> read(blocks), storage, resources);
            send(0, new Message.Done(cell.bin(), List.of(), files));
        });
    }

    @Override
    public void close() {
        spill.close();
    }

    private Iterator<byte[]> read(List<Spilled> blocks) {
        return blocks.stream()
                .map(block -> spill.read(block.position(), block.length()))
                .iterator();
    }
}
