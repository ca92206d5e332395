package dev.silt.sql;

import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TutorialTest {
    @Test
    void everyStepGivesItsResultOnALocalFolder(@TempDir Path folder) throws IOException {
        Tutorial.check(folder.toString(), SiltContext.defaults(), statement -> {});
    }
}
