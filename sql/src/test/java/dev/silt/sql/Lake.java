package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.table.SiltContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A session whose statements may say LAKE for a folder. */
final class Lake {
    final SqlSession session;
    private final Path folder;

    Lake(Path folder, SiltContext context) {
        this.folder = folder;
        session = new SqlSession(context);
    }

    Lake(Path folder) {
        this(folder, SiltContext.defaults());
    }

    /** The rows of the last statement, as text. */
    List<String> run(String statements) {
        List<String> last = new ArrayList<>();
        session.executeScript(statements.replace("LAKE", folder.toString()), (text, result) -> {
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
