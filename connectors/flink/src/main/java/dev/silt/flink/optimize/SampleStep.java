package dev.silt.flink.optimize;

import dev.silt.columnar.task.Resources;
import dev.silt.table.storage.Storage;

/** Samples the parts of divided bins, and sends all of a bin's to one task. */
record SampleStep(Job job, Storage storage, Resources resources, Outbox out) implements MessageStep {
    @Override
    public boolean handle(Message message) {
        if (!(message instanceof Message.Part part)) {
            return false;
        }
        send(part.bin(), part.with(job.divided(part.bin()).division().sample(part.files(), storage, resources)));
        return true;
    }
}
