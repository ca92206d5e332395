package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.Commit;
import dev.silt.table.dml.MergeSpec.When;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A MERGE, run as a hash join: the target's rows probe an index of the source, and the clauses decide each row's
 * change.
 */
final class Merge extends RowChange {
    private final Relations relations;
    private final MergeSource source;
    private final @Nullable RememberedDeletes remembered;
    private final TableMetadata metadata;
    private final Storage storage;
    private final JoinCondition join;
    private final Clauses matched;
    private final Clauses notMatched;
    private final Clauses withoutSource;
    private final MissingKeyCheck erasures;
    private final MergeProbe probe;
    private final Evaluator targetFilter;

    Merge(
            MergeSpec spec,
            Relations relations,
            MergeSource source,
            @Nullable RememberedDeletes remembered,
            TableMetadata metadata,
            Storage storage) {
        this.relations = relations;
        this.source = source;
        this.remembered = remembered;
        this.metadata = metadata;
        this.storage = storage;
        join = new JoinCondition(spec.condition(), relations);
        matched = new Clauses(When.MATCHED, spec, relations, metadata);
        notMatched = new Clauses(When.NOT_MATCHED, spec, relations, metadata);
        withoutSource = new Clauses(When.NOT_MATCHED_BY_SOURCE, spec, relations, metadata);
        erasures = new MissingKeyCheck(spec.refusesErasure() ? source.missingKeys() : Set.of(), relations);

        targetFilter = Evaluator.bindCondition(join.targetFilter, metadata.schema());
        List<ColumnPath> columns = join.targetColumns();
        columns.addAll(matched.conditionColumns());
        probe = new MergeProbe(join, source, columns, metadata, storage);
    }

    @Override
    @Nullable
    Predicate<Map<String, @Nullable String>> partitions() {
        return withoutSource.isEmpty() ? probe.partitions() : null;
    }

    @Override
    List<DataFile> candidates(List<DataFile> files) {
        Set<DataFile> kept = Collections.newSetFromMap(new IdentityHashMap<>());
        kept.addAll(candidatesWithoutSource(files));
        kept.addAll(probe.candidates(files));
        return files.stream().filter(kept::contains).toList();
    }

    @Override
    List<FileChanges> find(List<DataFile> files, ParallelFiles parallel) {
        List<FileChanges> all = files.stream().map(FileChanges::new).toList();
        probe.run(all, parallel, this::match);
        Set<DataFile> unmatched = Collections.newSetFromMap(new IdentityHashMap<>());
        unmatched.addAll(candidatesWithoutSource(files));
        TableScan scan = new TableScan(metadata, storage, withoutSource.conditionColumns(), Expressions.TRUE);
        parallel.forEach(
                all.stream().filter(changes -> unmatched.contains(changes.file)).toList(),
                (changes, resources) ->
                        ParallelFiles.read(scan, changes.file, resources, target -> noteUnmatched(target, changes)));
        return all;
    }

    @Override
    int parts() {
        return source.parts();
    }

    @Override
    boolean isRandom() {
        return matched.isRandom() || notMatched.isRandom() || withoutSource.isRandom();
    }

    @Override
    List<ColumnPath> updateColumns() {
        List<ColumnPath> columns = join.targetColumns();
        targetFilter
                .columns()
                .forEach(path -> columns.add(ColumnPath.of(path.names().get(0))));
        columns.addAll(erasures.targetColumns());
        for (Clauses clauses : List.of(matched, withoutSource)) {
            columns.addAll(clauses.conditionColumns());
            columns.addAll(clauses.valueColumns());
        }
        return columns;
    }

    /** Part 0 also computes the updates of WHEN NOT MATCHED BY SOURCE clauses. */
    @Override
    UnaryOperator<Batch> updater(int part) {
        SourcePart rows = source.load(part);
        return target -> updated(target, rows);
    }

    @Override
    RoaringBitmap completePlan(TableState state, List<FileChanges> changes, Commit commit) {
        RoaringBitmap withheld = new RoaringBitmap();
        RoaringBitmap deleting = new RoaringBitmap();
        for (FileChanges file : changes) {
            withheld.or(file.sourceRows);
            deleting.or(file.deletingSourceRows);
        }
        if (remembered != null) {
            withheld.or(remembered.plan(state, withheld, deleting));
        }
        return withheld;
    }

    @Override
    void insert(RoaringBitmap withheld, Consumer<Batch> out) {
        if (!notMatched.isEmpty()) {
            source.forEachBatch(
                    source.allBut(withheld),
                    (part, rows) ->
                            notMatched.make(Pairs.ofSource(part.rows(), rows), (pairs, made) -> out.accept(made)));
        }
    }

    private List<DataFile> candidatesWithoutSource(List<DataFile> files) {
        Expression condition = Relations.withoutAlias(withoutSource.anyCondition(), relations.target());
        return withoutSource.isEmpty()
                ? List.of()
                : new TableScan(metadata, storage, List.of(), condition)
                        .plan(files)
                        .files();
    }

    private void match(Batch target, SourcePart rows, int part, MergeProbe.Places places) {
        // With any other clause all matches are needed, since a second match may be an error or select a different
        // clause.
        boolean oneMatchDecides = remembered == null && (matched.isEmpty() || matched.deletesUnconditionally());
        if (!oneMatchDecides || !rows.index().hasRepeats()) {
            join.match(target, rows, pairs -> note(pairs, part, places));
            return;
        }
        // Record matches for each file separately, since a retry after a conflict reads only some files again.
        for (int from = 0, to = 0; from < target.size(); from = to) {
            int start = from;
            FileChanges changes = places.changes().apply(start);
            while (to < target.size() && places.changes().apply(to).equals(changes)) {
                to++;
            }
            MergeProbe.Places inFile = new MergeProbe.Places(
                    row -> changes, row -> places.positions().applyAsLong(start + row));
            FirstMatches first =
                    new FirstMatches(join, Gather.range(target, from, to), rows, pairs -> note(pairs, part, inFile));
            if (!notMatched.isEmpty()) {
                first.ofSourceRows(row -> changes.sourceRows.contains(rows.first() + row));
            }
            if (!matched.isEmpty() || !withoutSource.isEmpty()) {
                first.ofTargetRows();
            }
        }
    }

    private void note(Pairs pairs, int part, MergeProbe.Places places) {
        int[] choices = matched.choose(pairs);
        int first = source.first(part);
        for (int pair = 0; pair < choices.length; pair++) {
            int row = pairs.targetRows()[pair];
            FileChanges changes = places.changes().apply(row);
            long position = places.positions().applyAsLong(row);
            if (!notMatched.isEmpty() || remembered != null) {
                changes.sourceRows.add(first + pairs.sourceRows()[pair]);
            }
            if (remembered != null && choices[pair] != Clauses.NONE && matched.deletes(choices[pair])) {
                changes.deletingSourceRows.add(first + pairs.sourceRows()[pair]);
            }
            if (!withoutSource.isEmpty()) {
                changes.withSource.add(changes.narrow(position));
            }
            boolean once = choices[pair] == Clauses.NONE
                    || (matched.deletes(choices[pair]) ? changes.delete(position) : changes.update(position, part));
            if (!once && !matched.deletesUnconditionally()) {
                throw new RepeatedKeyException(
                        "More than one source row would change the table's row " + join.describeKey(pairs.target(), row)
                                + "; one of them is " + pairs.source().describe(pairs.sourceRows()[pair]) + ".");
            }
        }
    }

    private void noteUnmatched(FileRows target, FileChanges changes) {
        int[] rows = RowNumbers.except(target.batch().size(), FileChanges.rowsAt(changes.withSource, target));
        int[] choices = withoutSource.choose(Pairs.ofTarget(target.batch(), rows));
        for (int i = 0; i < rows.length; i++) {
            if (choices[i] != Clauses.NONE && withoutSource.deletes(choices[i])) {
                changes.delete(target.position(rows[i]));
                changes.deletedWithoutSource++;
            } else if (choices[i] != Clauses.NONE) {
                changes.update(target.position(rows[i]), 0);
                changes.updatedWithoutSource++;
            }
        }
    }

    /**
     * Computes the new values of updated rows. It joins them with the source again, which is cheaper than storing the
     * matches of a large target.
     */
    private Batch updated(Batch target, SourcePart part) {
        List<Vector> made = new ArrayList<>();
        int[] sources = new int[target.size()];
        int[] rows = new int[target.size()];
        Arrays.fill(sources, -1);
        long[] bytes = {0};
        int[] placed = {0};
        BiConsumer<int[], Batch> place = (targetRows, batch) -> {
            bytes[0] += batch.bytes();
            placed[0] += batch.size();
            if (!made.isEmpty()) {
                Parts.requireRoom(bytes[0], placed[0], target.size());
            }
            for (int i = 0; i < targetRows.length; i++) {
                sources[targetRows[i]] = made.size();
                rows[targetRows[i]] = i;
            }
            made.add(batch.asStruct());
        };
        int[] eligible = targetFilter.matches(target);
        Batch probing = eligible.length == target.size() ? target : RowNumbers.gather(target, eligible);
        join.match(probing, part, pairs -> {
            erasures.check(pairs, matched);
            matched.make(pairs, (chosen, batch) -> place.accept(Gather.ints(eligible, chosen.targetRows()), batch));
        });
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
