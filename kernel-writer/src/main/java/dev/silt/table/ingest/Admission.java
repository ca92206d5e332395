package dev.silt.table.ingest;

import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitErrors;
import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Parcels sorted by whether they continue their source from where one version of the table has it. */
final class Admission {
    final List<Parcel> admitted = new ArrayList<>();
    final List<Outcome> refused = new ArrayList<>();

    private final TableState base;
    private final Map<String, Long> reached = new LinkedHashMap<>();

    Admission(List<Parcel> parcels, TableState base, String location) {
        this.base = base;
        for (Parcel parcel : parcels) {
            OffsetRange range = parcel.range();
            if (range != null) {
                long stored = reached.getOrDefault(
                        range.source(), base.appVersion(range.source()).orElse(0));
                if (stored != range.from()) {
                    String what = "the source \"" + range.source() + "\" is at offset " + stored
                            + ", but these rows start at " + range.from();
                    refused.add(Outcome.failed(parcel, CommitErrors.ofApplication(location, what, base)));
                    continue;
                }
                reached.put(range.source(), range.to());
            }
            admitted.add(parcel);
        }
    }

    boolean movesOffsets() {
        return !reached.isEmpty();
    }

    void addOffsets(Commit commit) {
        reached.forEach((source, offset) -> {
            OptionalLong stored = base.appVersion(source);
            commit.compareAndSet(source, stored.isPresent() ? stored.getAsLong() : null, offset);
        });
    }
}
