package dev.silt.jackson;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BinaryNode;
import tools.jackson.databind.node.POJONode;

/** The trees of Jackson 3.0 and later. */
final class Jackson3Trees implements Trees {
    @Override
    public @Nullable Object content(Object value) {
        JsonNode node = (JsonNode) value;
        return switch (node.getNodeType()) {
            case STRING -> node.stringValue();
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
