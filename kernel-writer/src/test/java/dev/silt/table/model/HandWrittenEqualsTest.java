package dev.silt.table.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandWrittenEqualsTest {
    private static final Map<Class<?>, List<?>> TWO_VALUES = Map.of(
            String.class, List.of("a", "b"),
            int.class, List.of(1, 2),
            Long.class, List.of(1000L, 2000L),
            List.class, List.of(List.of("a"), List.of("b")),
            Map.class, List.of(Map.of("k", "a"), Map.of("k", "b")));

    @ParameterizedTest
    @ValueSource(classes = {TableMetadata.class, TableProtocol.class, FileKey.class})
    void everyComponentCounts(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getConstructors()[0];
        Class<?>[] types = constructor.getParameterTypes();
        Object[] values =
                Arrays.stream(types).map(one -> TWO_VALUES.get(one).get(0)).toArray();
        Object record = constructor.newInstance(values);

        assertThat(constructor.newInstance(values)).isEqualTo(record).hasSameHashCodeAs(record);
        for (int i = 0; i < values.length; i++) {
            Object[] changed = values.clone();
            changed[i] = TWO_VALUES.get(types[i]).get(1);
            assertThat(constructor.newInstance(changed)).as("component %s", i).isNotEqualTo(record);
        }
    }
}
