package dev.silt.table.ingest;

import dev.silt.table.commit.Commit;
import dev.silt.table.commit.SourceOffsets;
import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Calls sorted by whether they continue their source from where one version of the table has it. */
final class Admission {
    final List<PendingRows> admitted = new ArrayList<>();
    final List<Outcome> refused = new ArrayList<>();

    private final Map<String, Long> reached = new LinkedHashMap<>();

    Admission(List<PendingRows> calls, TableState base, String location) {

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

    /** What became of each call, once the admitted ones are in a version. */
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
