package dev.silt.table.ingest;

import dev.silt.table.commit.Commit;
import dev.silt.table.commit.SourceOffsets;
import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Splits append calls into those that can be committed on a snapshot, and those that are refused because their range
 * does not start at the source's stored offset.
 */
final class OffsetCheck {
    final List<PendingRows> admitted = new ArrayList<>();
    final List<Outcome> refused = new ArrayList<>();

    private final Map<String, Long> reached = new LinkedHashMap<>();

    OffsetCheck(List<PendingRows> calls, TableState base, String location) {

        for (PendingRows call : calls) {
            OffsetRange range = call.range();
            if (range != null) {
                long stored = reached.getOrDefault(
                        range.source(), base.appVersion(range.source()).orElse(0));
                if (stored != range.from()) {
                    refused.add(Outcome.failed(
                            call, SourceOffsets.conflict(location, range.source(), stored, range.from())));
                    continue;
                }
                reached.put(range.source(), range.to());
            }
            admitted.add(call);
        }
    }

    /** The outcome of every call, once the admitted ones are committed in {@code version}. */
    List<Outcome> outcomes(long version) {
        List<Outcome> outcomes = new ArrayList<>(refused);
        admitted.forEach(call -> outcomes.add(new Outcome(call, version, null)));
        return outcomes;
    }

    Commit addOffsets(Commit commit) {
        reached.forEach(commit::setApplication);
        return commit;
    }
}
