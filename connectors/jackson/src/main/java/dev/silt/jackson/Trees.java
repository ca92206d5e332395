package dev.silt.jackson;

import dev.silt.columnar.rows.Entries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Access to a tree's nodes, with one implementation for Jackson 2 and one for Jackson 3. Each is loaded only when one
 * of its nodes is seen, so users need only one version of Jackson.
 */
interface Trees {
    /**
     * What a node holds: null, a String, a Number, a Boolean, bytes, {@link Entries} or a List of nodes, or a {@link
     * Pojo}.
     */
    @Nullable
    Object content(Object node);

    /** Whether the node stands for no value at all, as opposed to JSON's null. */
    boolean isMissing(Object node);

    Object copy(Object node);

    /** A Java value that was put into a tree as it is. */
    record Pojo(@Nullable Object value) {}

    static Entries entries(Collection<? extends Map.Entry<String, ?>> properties) {
        Object[] pairs = new Object[2 * properties.size()];
        int at = 0;
        for (Map.Entry<String, ?> property : properties) {
            pairs[at++] = property.getKey();
            pairs[at++] = property.getValue();
        }
        return new Entries(pairs);
    }

    static List<Object> elements(Iterable<?> array) {
        List<Object> elements = new ArrayList<>();
        array.forEach(elements::add);
        return elements;
    }
}
