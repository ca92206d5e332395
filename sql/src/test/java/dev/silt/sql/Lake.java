package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Workers;
import dev.silt.table.SiltContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** A session whose statements may say LAKE for a folder. */
final class Lake {
    final SqlSession session;
    private final String folder;

    Lake(Path folder, SiltContext context) {
        this(folder.toString(), context);
    }

    Lake(String folder, SiltContext context) {
        this.folder = folder;
        session = new SqlSession(context);
    }

    Lake(Path folder) {
        this(folder, SiltContext.defaults());
    }

    /** A session in which another writer does its work when a statement first starts to read rows. */
    static Lake racing(Path folder, Runnable otherWriter) {
        AtomicBoolean raced = new AtomicBoolean();
        return new Lake(folder, SiltContext.defaults().withThreads(2).withExecutor(task -> {
            if (!raced.getAndSet(true)) {
                otherWriter.run();
            }
            Workers.sharedExecutor().execute(task);
        }));
    }

    /** The rows of the last statement, as text. */
    List<String> run(String statements) {
        List<String> last = new ArrayList<>();
        session.executeScript(statements.replace("LAKE", folder), (text, result) -> {
            last.clear();
            result.rows()
                    .forEach(row -> last.add(row.stream().map(String::valueOf).collect(Collectors.joining(", "))));
        });
        return last;
    }

    void gives(String statements, String... rows) {
        assertThat(run(statements)).as(statements).containsExactly(rows);
    }

    void refuses(String statements, String... parts) {
        assertThatThrownBy(() -> run(statements), "%s", statements)
                .isInstanceOf(SiltException.class)
                .hasMessageContainingAll(parts);
    }
}
