package dev.silt.jackson;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.POJONode;
import org.jspecify.annotations.Nullable;

/** The trees of Jackson 2.15 and later. */
final class Jackson2Trees implements Trees {
    @Override
    public @Nullable Object content(Object value) {
        JsonNode node = (JsonNode) value;
        return switch (node.getNodeType()) {
            case STRING -> node.textValue();
            case NUMBER -> node.numberValue();
            case BOOLEAN -> node.booleanValue();
            case OBJECT -> Trees.entries(node.properties());
            case ARRAY -> Trees.elements(node);
            case BINARY -> ((BinaryNode) node).binaryValue();
            case POJO -> new Pojo(((POJONode) node).getPojo());
            case NULL, MISSING -> null;
        };
    }

    @Override
    public boolean isMissing(Object node) {
        return ((JsonNode) node).isMissingNode();
    }

    @Override
    public Object copy(Object node) {
        return ((JsonNode) node).deepCopy();
    }
}
