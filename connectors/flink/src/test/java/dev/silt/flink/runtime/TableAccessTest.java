package dev.silt.flink.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.flink.testing.Cluster;
import dev.silt.flink.testing.Event;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.credentials.StorageCredentials.GoogleToken;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableAccessTest {
    private static final List<MemoryBudget> BUDGETS = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    /** The budgets of two operators with two subtasks each. */
    private List<MemoryBudget> budgets(Configuration settings) throws Exception {
        BUDGETS.clear();
        TableAccess table = TableAccess.of(Event.daily(folder.toString()));
        StreamExecutionEnvironment flink = Cluster.environment(2, settings);
        DataStream<Long> numbers = flink.fromSequence(1, 2);
        for (String name : List.of("first", "second")) {
            Steps.add(numbers, name, table, (opened, resources, out) -> {
                BUDGETS.add(resources.budget());
                return number -> {};
            });
        }
        flink.execute();
        return BUDGETS;
    }

    @Test
    void theSlotsDivideTheHeapsShareAndTheOperatorsOfOneShareItsBudget() throws Exception {
        List<MemoryBudget> budgets = budgets(new Configuration());

        assertThat(budgets).hasSize(4);
        assertThat(Set.copyOf(budgets)).hasSize(2);
        // Some collectors change the largest heap a little as they resize its parts.
        assertThat(budgets)
                .allSatisfy(budget -> assertThat(budget.total())
                        .isCloseTo(MemoryBudget.shareOfHeap().total() / 2, withinPercentage(25)));
    }

    @Test
    void aSourceOfCredentialsTravelsToTheTasksOrIsRefused() throws Exception {
        CredentialSource plain = table -> new GoogleToken("made up", Instant.MAX);
        CredentialSource serializable =
                (CredentialSource & Serializable) table -> new GoogleToken("made up", Instant.MAX);
        assertThatThrownBy(() -> access(plain)).hasMessageContaining("must implement Serializable");
        assertThat(InstantiationUtil.clone(access(serializable)).credentials().fetch("gs://lake/t"))
                .isEqualTo(plain.fetch("gs://lake/t"));
    }

    private TableAccess access(CredentialSource source) {
        return TableAccess.of(
                DeltaTable.at(folder.toString(), SiltContext.defaults().withCredentials(source)));
    }

    @Test
    void aJobCanSetTheBudget() throws Exception {
        assertThat(budgets(Configuration.fromMap(Map.of("silt.slot.memory", "48mb"))))
                .extracting(MemoryBudget::total)
                .containsOnly(48L << 20);
    }
}
