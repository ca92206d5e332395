package dev.silt.sql;

import dev.silt.columnar.Errors;
import dev.silt.columnar.SiltException;
import dev.silt.sql.parser.Script;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.plan.Explanation;
import dev.silt.sql.plan.Step;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL statements on Delta tables, and remembers table names, temporary views and the current schema between them.
 * It is not thread-safe.
 */
public final class SqlSession {
    private final SessionNames catalog;

    /** Makes a session on {@link SiltContext#defaults()}. */
    public SqlSession() {
        this(SiltContext.defaults());
    }

    /** Makes a session that takes its threads, memory budget and catalogs from this context. */
    public SqlSession(SiltContext context) {
        catalog = new SessionNames(context);
    }

    /**
     * Gives a table a name for this session's statements. The name ignores case, and replaces an earlier table's.
     *
     * @throws dev.silt.columnar.InvalidCallException if the session has a view with this name
     */
    public SqlSession register(String name, DeltaTable table) {
        catalog.name(name, table);
        return this;
    }

    /**
     * Runs one statement, with a value for each {@code ?}. A change is committed by the time this returns, whereas a
     * query runs as its result is read.
     *
     * <p>A change is retried if another writer commits first, as the same operation of {@link DeltaTable} is. But an
     * INSERT, MERGE or replacement whose query reads its own table fails if another writer has changed that table's
     * rows meanwhile.
     *
     * @throws dev.silt.columnar.InvalidCallException if the text is not exactly one valid statement, names an unknown
     *     column or function, or has another number of {@code ?} than there are parameters
     * @throws dev.silt.columnar.UnsupportedFeatureException if it uses SQL of Spark's that Silt does not run, such as a
     *     join
     * @throws dev.silt.table.model.TableNotFoundException if a path or a catalog name has no table
     * @throws dev.silt.columnar.BadInputException if a row does not fit the table, or an expression fails on it
     * @throws dev.silt.table.commit.ConflictException if another writer's commit conflicts with the change
     */
    public SqlResult execute(String statement, @Nullable Object... parameters) {
        return run(Script.single(statement, parameters));
    }

    /**
     * Runs statements that are separated by semicolons, each as {@link #execute} does, and stops at the first error.
     * What earlier statements committed stays.
     *
     * @param reader is given the text of each statement and its result, which is closed when it returns
     * @throws SiltException as {@link #execute} does. If the script has several statements, the message gives the
     *     failed one's line.
     */
    public void executeScript(String statements, BiConsumer<String, SqlResult> reader) {
        Script script = new Script(statements);
        for (boolean first = true; script.hasNext(); first = false) {
            int line = script.line();
            try (SqlResult result = run(script.next())) {
                reader.accept(script.written(), result);
            } catch (SiltException e) {
                throw first && !script.hasNext()
                        ? e
                        : Errors.endWith(e, "The script stopped at the statement on line " + line + ".");
            }
        }
    }

    private SqlResult run(Statement statement) {
        if (statement instanceof Statement.Read read) {
            Step plan = new Planner(catalog).plan(read.query());
            return read.explain()
                    ? SqlResult.of(
                            "plan STRING",
                            Explanation.of(plan).stream().map(List::of).toList())
                    : SqlResult.of(plan, catalog.context());
        } else if (statement instanceof Statement.CreateTable create) {
            return new Creation(create, catalog).run();
        } else if (statement instanceof Statement.CreateView create) {
            new Planner(catalog).plan(create.view().apply(Instant.now()));
            catalog.define(create);
            return SqlResult.metrics();
        } else if (statement instanceof Statement.Drop drop) {
            catalog.drop(drop);
            return SqlResult.metrics();
        } else if (statement instanceof Statement.Use use) {
            return catalog.current().use(use);
        } else if (statement instanceof Statement.CreateSchema create) {
            return catalog.current().create(create);
        } else if (statement instanceof Statement.ShowNames show) {
            return catalog.current().show(show, catalog.temporary());
        } else if (statement instanceof Statement.Alter alter) {
            return Alterations.run(catalog.table(alter.table()), alter.change());
        } else if (statement instanceof Statement.Insert insert) {
            return new Insertion(insert, catalog).run();
        } else if (statement instanceof Statement.Merge merge) {
            return RowChanges.merge(merge, catalog);
        } else if (statement instanceof Statement.Update update) {
            return RowChanges.update(catalog.table(update.table()), update);
        } else if (statement instanceof Statement.Delete delete) {
            return RowChanges.delete(catalog.table(delete.table()), delete);
        } else if (statement instanceof Statement.Optimize optimize) {
            return Maintenance.optimize(catalog.table(optimize.table()), optimize);
        } else if (statement instanceof Statement.Vacuum vacuum) {
            return Maintenance.vacuum(catalog.table(vacuum.table()), vacuum);
        } else if (statement instanceof Statement.Restore restore) {
            return Maintenance.restore(catalog.table(restore.table()), restore.asOf());
        } else if (statement instanceof Statement.Describe describe) {
            return Descriptions.of(describe, catalog);
        }
        return Maintenance.convert((Statement.Convert) statement, catalog.context());
    }
}
