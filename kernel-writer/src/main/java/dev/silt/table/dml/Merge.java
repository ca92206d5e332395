package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.dml.MergeSpec.When;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ColumnBounds;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.roaringbitmap.RoaringBitmap;

/** A MERGE: the target's rows probe a hash index of the source, and the clauses decide what becomes of each. */
final class Merge extends RowChange {
    private static final int INSERT_ROWS = 1 << 14;

    private final Relations relations;
    private final MergeSource source;
    private final TableMetadata metadata;
    private final Storage storage;
    private final JoinCondition join;
    private final Clauses matched;
    private final Clauses notMatched;
    private final Clauses withoutSource;
    private final ColumnBounds bounds;
    private final Evaluator targetFilter;
    private final List<TableScan> probingScans = new ArrayList<>();

    Merge(MergeSpec spec, Relations relations, MergeSource source, TableMetadata metadata, Storage storage) {
        this.relations = relations;
        this.source = source;
        this.metadata = metadata;
        this.storage = storage;
        join = new JoinCondition(spec.condition(), relations);
        matched = new Clauses(When.MATCHED, spec, relations, metadata);
        notMatched = new Clauses(When.NOT_MATCHED, spec, relations, metadata);
        withoutSource = new Clauses(When.NOT_MATCHED_BY_SOURCE, spec, relations, metadata);
        bounds = new ColumnBounds(metadata);
        targetFilter = Evaluator.bindCondition(join.targetFilter, metadata.schema());
        List<ColumnPath> columns = join.targetColumns();
        columns.addAll(matched.conditionColumns());
        for (int part = 0; part < source.parts(); part++) {
            probingScans.add(new TableScan(
                    metadata, storage, columns, source.ranges(part).filter()));
        }
    }

    @Override
    List<DataFile> candidates(List<DataFile> files) {
        Set<DataFile> kept = Collections.newSetFromMap(new IdentityHashMap<>());
        kept.addAll(candidatesWithoutSource(files));
        for (int part = 0; part < parts(); part++) {
            kept.addAll(candidates(
                    files.stream().filter(file -> !kept.contains(file)).toList(), part));
        }
        return files.stream().filter(kept::contains).toList();
    }

    @Override
    List<Hits> find(List<DataFile> files, FileLanes lanes) {
        IdentityHashMap<DataFile, Hits> all = new IdentityHashMap<>();
        files.forEach(file -> all.put(file, new Hits(file)));
        Map<Hits, RoaringBitmap> withSource = new ConcurrentHashMap<>();
        for (int i = 0; i < parts(); i++) {
            int part = i;
            List<Hits> probed = candidates(files, part).stream().map(all::get).toList();
            if (!probed.isEmpty()) {
                SourcePart rows = source.load(part);
                lanes.forEach(probed, (hits, resources) -> {
                    RoaringBitmap positions = withSource.computeIfAbsent(hits, unused -> new RoaringBitmap());
                    FileLanes.read(
                            probingScans.get(part),
                            hits.file,
                            resources,
                            target -> join.match(target.batch(), rows, pairs -> {
                                noteMatches(pairs, target, rows.first(), hits.sourceRows, positions);
                                noteChanges(pairs, target, part, hits);
                            }));
                });
            }
        }
        TableScan scan = new TableScan(metadata, storage, withoutSource.conditionColumns(), Expressions.TRUE);
        lanes.forEach(candidatesWithoutSource(files).stream().map(all::get).toList(), (hits, resources) -> {
            RoaringBitmap positions = withSource.getOrDefault(hits, new RoaringBitmap());
            FileLanes.read(scan, hits.file, resources, target -> noteUnmatched(target, positions, hits));
        });
        return files.stream().map(all::get).toList();
    }

    @Override
    int parts() {
        return source.parts();
    }

    /** The first part also updates the rows without a source. */
    @Override
    Updater updater(int part) {
        SourcePart rows = source.load(part);
        return new Updater() {
            @Override
            public List<ColumnPath> columns() {
                List<ColumnPath> columns = join.targetColumns();
                targetFilter
                        .columns()
                        .forEach(path -> columns.add(ColumnPath.of(path.names().get(0))));
                for (Clauses clauses : List.of(matched, withoutSource)) {
                    columns.addAll(clauses.conditionColumns());
                    columns.addAll(clauses.valueColumns());
                }
                return columns;
            }

            @Override
            public Batch update(Batch target) {
                return updated(target, rows);
            }
        };
    }

    @Override
    void insert(RoaringBitmap matchedSourceRows, Consumer<Batch> out) {
        for (int part = 0; part < parts() && !notMatched.isEmpty(); part++) {
            int first = source.first(part);
            RoaringBitmap unmatched = RoaringBitmap.bitmapOfRange(first, source.first(part + 1));
            unmatched.andNot(matchedSourceRows);
            int[] rows = RoaringBitmap.addOffset(unmatched, -first).toArray();
            for (int from = 0; from < rows.length; from += INSERT_ROWS) {
                int[] some = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + INSERT_ROWS));
                notMatched.make(Pairs.ofSource(source.load(part).rows(), some), (pairs, made) -> out.accept(made));
            }
        }
    }

    private List<DataFile> candidates(List<DataFile> files, int part) {
        if (source.first(part) == source.first(part + 1)) {
            return List.of();
        }
        return probingScans.get(part).plan(files).files().stream()
                .filter(file -> source.ranges(part).mightMatch(file, bounds))
                .toList();
    }

    private List<DataFile> candidatesWithoutSource(List<DataFile> files) {
        Expression condition = Relations.withoutAlias(withoutSource.anyCondition(), relations.target());
        return withoutSource.isEmpty()
                ? List.of()
                : new TableScan(metadata, storage, List.of(), condition)
                        .plan(files)
                        .files();
    }

    private void noteMatches(
            Pairs pairs, FileRows target, int first, RoaringBitmap sourceRows, RoaringBitmap positions) {
        for (int pair = 0; pair < pairs.size() && !notMatched.isEmpty(); pair++) {
            sourceRows.add(first + pairs.sourceRows()[pair]);
        }
        for (int pair = 0; pair < pairs.size() && !withoutSource.isEmpty(); pair++) {
            positions.add((int) target.position(pairs.targetRows()[pair]));
        }
    }

    private void noteChanges(Pairs pairs, FileRows target, int part, Hits hits) {
        int[] choices = matched.choose(pairs);
        for (int pair = 0; pair < choices.length; pair++) {
            int row = pairs.targetRows()[pair];
            long position = target.position(row);
            boolean once = choices[pair] == Clauses.NONE
                    || (matched.deletes(choices[pair]) ? hits.delete(position) : hits.update(position, part));
            if (!once && !matched.deletesUnconditionally()) {
                throw new RepeatedKeyException(
                        "More than one source row would change the table's row " + join.describeKey(target.batch(), row)
                                + "; one of them is " + pairs.source().describe(pairs.sourceRows()[pair]) + ".");
            }
        }
    }

    private void noteUnmatched(FileRows target, RoaringBitmap withSource, Hits hits) {
        int[] rows = RowNumbers.except(target.batch().size(), Hits.rowsAt(withSource, target));
        int[] choices = withoutSource.choose(Pairs.ofTarget(target.batch(), rows));
        for (int i = 0; i < rows.length; i++) {
            if (choices[i] != Clauses.NONE && withoutSource.deletes(choices[i])) {
                hits.delete(target.position(rows[i]));
                hits.deletedWithoutSource++;
            } else if (choices[i] != Clauses.NONE) {
                hits.update(target.position(rows[i]), 0);
                hits.updatedWithoutSource++;
            }
        }
    }

    /** Finds the partners of updated rows again, which costs less than to remember them for a target of any size. */
    private Batch updated(Batch target, SourcePart part) {
        List<Vector> made = new ArrayList<>();
        int[] sources = new int[target.size()];
        int[] rows = new int[target.size()];
        Arrays.fill(sources, -1);
        BiConsumer<int[], Batch> place = (targetRows, batch) -> {
            for (int i = 0; i < targetRows.length; i++) {
                sources[targetRows[i]] = made.size();
                rows[targetRows[i]] = i;
            }
            made.add(batch.asStruct());
        };
        int[] eligible = targetFilter.matches(target);
        Batch probing = eligible.length == target.size() ? target : RowNumbers.gather(target, eligible);
        join.match(
                probing,
                part,
                pairs -> matched.make(
                        pairs, (chosen, batch) -> place.accept(RowNumbers.pick(eligible, chosen.targetRows()), batch)));
        int[] rest = RowNumbers.where(target.size(), row -> sources[row] < 0);
        if (rest.length > 0) {
            withoutSource.make(
                    Pairs.ofTarget(target, rest), (chosen, batch) -> place.accept(chosen.targetRows(), batch));
        }
        return new Batch(
                (StructVector) (made.size() == 1 ? made.get(0) : Gather.rows(made, new Picks(sources, rows))),
                target.origin());
    }
}
