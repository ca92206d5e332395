package dev.silt.compaction.rewrite;

import dev.silt.columnar.task.Resources;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The layout of auto-compaction: small files are merged only with others of about their size.
 *
 * <p>Tiers go by rows, since merging tiny files hardly makes them larger in bytes. Each merge takes its rows up a tier, so a
 * row is rewritten at most once for each factor of {@value #FILES_PER_MERGE} between a commit and a full file.
 */
public record SizeTiers(BinPacking packing) implements Layout {
    private static final int TIER_BITS = 4;
    private static final int FILES_PER_MERGE = 1 << TIER_BITS;

    @Override
    public boolean considers(DataFile file) {
        return packing.goal().isSmall(file) && !BinPacking.isClustered(file);
    }

    @Override
    public List<Bin> plan(List<DataFile> partition) {
        List<DataFile> small = partition.stream().filter(this::considers).toList();
        if (!isWorthMerging(small)) {
            return List.of();
        }
        Map<Integer, List<DataFile>> tiers = new TreeMap<>();
        for (DataFile file : small) {
            long rows = new LogStatistics(file).rows();
            int tier =
                    (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, rows < 0 ? file.size() / Long.SIZE : rows)))
                            / TIER_BITS;
            tiers.computeIfAbsent(tier, unused -> new ArrayList<>()).add(file);
        }
        List<Bin> bins = new ArrayList<>();
        for (List<DataFile> tier : tiers.values()) {
            if (isWorthMerging(tier)) {
                // At most one bin for each tier, so that the commit that triggered this does not wait for a whole
                // backlog.
                bins.add(
                        packing.goal().bins(tier, 2.0 * packing.goal().target()).get(0));
            }
        }
        return bins;
    }

    private boolean isWorthMerging(List<DataFile> files) {
        return files.size() >= FILES_PER_MERGE
                || DataFile.totalSize(files) >= packing.goal().target();
    }

    /** Plans no further pass. If a merge fills the next tier, that tier is merged after the next commit. */
    @Override
    public List<Bin> replan(List<DataFile> made) {
        return List.of();
    }

    @Override
    public List<DataFile> rewrite(Bin bin, Storage storage, Resources resources) {
        return packing.rewrite(bin, storage, resources);
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of("zOrderBy", "[]", "auto", "true");
    }
}
