package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.TableName;
import dev.silt.sql.plan.FileInput;
import dev.silt.sql.plan.Project;
import dev.silt.sql.plan.RangeRows;
import dev.silt.sql.plan.Step;
import dev.silt.sql.plan.TableChanges;
import dev.silt.sql.plan.TableRows;
import dev.silt.table.Changes;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Snapshot;
import dev.silt.table.WriteBuilder;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks up the relations of one statement and plans its queries. The statement sees one version of each table. */
final class Planner {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_RELATIONS = 100_000;

    private final SessionNames catalog;
    private final Map<String, Snapshot> latest = new HashMap<>();
    private final Map<TableName, Step> files = new HashMap<>();
    private final Set<Definition> used = Collections.newSetFromMap(new IdentityHashMap<>());
    private int depth;
    private int relations;

    /** One named query of a WITH, linked to the definitions that it can refer to. */
    private record Definition(
            Query.Relation relation, @Nullable Definition earlier) {}

    Planner(SessionNames catalog) {
        this.catalog = catalog;
    }

    Project plan(Query query) {
        return project(plan(query, null));
    }

    /** Plans a relation, and throws if two of its columns have the same name. */
    Project plan(Query.Relation relation) {
        return project(relation(relation, null));
    }

    /**
     * Starts a write of a query's rows. If the query reads the same table, the write is tied to the snapshot that it
     * read, so that it conflicts with a concurrent change instead of losing that writer's rows.
     */
    WriteBuilder write(Step rows, DeltaTable table) {
        WriteBuilder write = table.write((target, granted) -> rows.openAll(Resources.of(granted)));
        return versionRead(table).map(write::derivedFrom).orElse(write);
    }

    /** Returns the snapshot that the planned queries read as the table's latest version, if they read it. */
    Optional<Snapshot> versionRead(DeltaTable table) {
        return Optional.ofNullable(latest.get(table.location()));
    }

    static void requireDistinct(List<String> names, String owner) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            if (!seen.add(name)) {
                throw new InvalidCallException(
                        owner + " has two columns called \"" + name + "\". Give them different names.");
            }
        }
    }

    private Step plan(Query query, @Nullable Definition known) {
        if (++depth > MAX_DEPTH || ++relations > MAX_RELATIONS) {
            throw new InvalidCallException("The query has more than " + MAX_DEPTH + " levels or " + MAX_RELATIONS
                    + " parts, those of its views included. Does a view refer to itself?");
        }
        Step plan;
        if (query instanceof Query.Select select) {
            plan = new SelectPlanner(select, relation(select.from(), known)).plan();
        } else if (query instanceof Query.Table table) {
            plan = table(table, known);
        } else if (query instanceof Query.Changes changes) {
            plan = changes(changes);
        } else if (query instanceof Query.UnionAll union) {
            plan = CommonTypes.union(union.parts().stream()
                    .map(part -> project(plan(part, known)))
                    .toList());
        } else if (query instanceof Query.Rows rows) {
            plan = CommonTypes.values(rows.rows());
        } else if (query instanceof Query.With with) {
            Definition all = known;
            for (Query.Relation definition : with.definitions()) {
                all = new Definition(definition, all);
            }
            plan = plan(with.body(), all);
        } else {
            plan = range(((Query.Range) query).arguments());
        }
        depth--;
        return plan;
    }

    private Step relation(Query.Relation relation, @Nullable Definition known) {
        Step plan = plan(relation.query(), known);
        List<String> names = relation.columns();
        if (!names.isEmpty()) {
            Project project = project(plan);
            if (names.size() != project.outputs().size()) {
                throw new InvalidCallException(relation.alias() + " lists " + names.size() + " names for "
                        + project.outputs().size() + " columns.");
            }
            plan = project.with(IntStream.range(0, names.size())
                    .mapToObj(i -> new Query.Named(project.outputs().get(i).value(), names.get(i)))
                    .toList());
        }
        requireDistinct(plan.schema().fieldNames(), relation.alias().isEmpty() ? "A subquery" : relation.alias());
        return plan;
    }

    private Step table(Query.Table query, @Nullable Definition known) {
        TableName name = query.name();
        Query.AsOf asOf = query.asOf();
        for (Definition next = known; next != null && name.format() == null; next = next.earlier()) {
            if (next.relation().alias().equalsIgnoreCase(name.text())) {
                if (asOf != null) {
                    throw new InvalidCallException(name + " is a query here, and has no versions.");
                }
                Step rows = relation(next.relation(), next.earlier());
                if (!used.add(next) && Project.isRandom(rows)) {
                    throw new UnsupportedFeatureException(
                            "Silt does not run a query that reads " + name
                                    + " twice, because its uuid() would give other values each time. Store its rows in a table first.");
                }
                return rows;
            }
        }
        Function<Instant, Query.Relation> view = catalog.view(name);
        if (asOf == null && view != null) {
            return relation(view.apply(query.now()), null);
        }
        if (asOf == null && name.format() != null && !name.format().equals(TableName.DELTA)) {
            try (Resources resources = Internals.resources(catalog.context(), () -> false)) {
                return files.computeIfAbsent(name, unused -> new FileInput(name, resources));
            }
        }
        DeltaTable table = catalog.table(name);
        Snapshot snapshot = asOf == null
                ? latest(table)
                : asOf.isVersion() ? table.snapshotAt(Constants.version(asOf)) : table.snapshotAt(Constants.time(asOf));
        return new TableRows(Internals.state(snapshot), Internals.log(table));
    }

    private Step changes(Query.Changes query) {
        DeltaTable table = catalog.table(query.name());
        Query.AsOf first = Constants.versionOrTime(query.first());
        Changes changes = first.isVersion()
                ? table.changesFrom(Constants.version(first))
                : table.changesFrom(Constants.time(first));
        if (query.last() == null) {
            return new TableChanges(
                    table.location(), changes.toVersion(latest(table).version()));
        }
        Query.AsOf last = Constants.versionOrTime(query.last());
        return new TableChanges(
                table.location(),
                last.isVersion()
                        ? changes.toVersion(
                                Math.min(Constants.version(last), latest(table).version()))
                        : changes.toTimestamp(Constants.time(last)));
    }

    private Snapshot latest(DeltaTable table) {
        return latest.computeIfAbsent(table.location(), unused -> table.snapshot());
    }

    private static Step range(List<Expression> arguments) {
        long[] numbers = arguments.stream()
                .mapToLong(argument -> Constants.whole("An argument of range", argument))
                .toArray();
        return numbers.length == 1
                ? new RangeRows(0, numbers[0], 1)
                : new RangeRows(numbers[0], numbers[1], numbers.length == 2 ? 1 : numbers[2]);
    }

    private static Project project(Step plan) {
        return plan instanceof Project project ? project : Project.of(plan);
    }
}
