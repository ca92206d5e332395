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

/** Runs statements, and keeps the names of tables and views between them. One thread uses it at a time. */
public final class SqlSession {
    private final Catalog catalog;

    public SqlSession() {
        this(SiltContext.defaults());
    }

    public SqlSession(SiltContext context) {
        catalog = new Catalog(context);
    }

    /** Lets statements call a table by a name. */
    public SqlSession register(String name, DeltaTable table) {
        catalog.name(name, table);
        return this;
    }

    /**
     * Runs one statement, with a value for each {@code ?}. A change is committed when this returns. A query does its
     * work as its result is read.
     */
    public SqlResult execute(String statement, @Nullable Object... parameters) {
        return run(Script.single(statement, parameters));
    }

    /**
     * Runs statements with semicolons between them, and stops at the first error. What earlier statements committed
     * stays.
     *
     * @param reader is given the text of each statement and its result, which is closed when it returns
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
