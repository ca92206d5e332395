package dev.silt.flink.optimize;

import dev.silt.columnar.task.Resources;
import dev.silt.table.storage.Storage;
import java.util.List;

/** Reads the parts of divided bins, and sends each row to the writer of its cell. */
record ScatterStep(Job job, Storage storage, Resources resources, Outbox out) implements MessageStep {
    @Override
    public boolean handle(Message message) {
        if (!(message instanceof Message.Part part)) {
            return false;
        }
        Job.Divided bin = job.divided(part.bin());
        bin.division()
                .scatter(
                        part.files(),
                        part.samples(),
                        storage,
                        resources,
                        block -> send(bin.writers()[block.cell()], new Message.Rows(part.bin(), block)));
        send(part.reader(), new Message.Done(part.bin(), part.files().files(), List.of()));
        return true;
    }
}
