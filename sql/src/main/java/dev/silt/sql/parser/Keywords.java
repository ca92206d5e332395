package dev.silt.sql.parser;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.Vocabulary;

/**
 * Recognizes the keywords of statements, which the lexer reads as plain words so that it stays small and loads quickly.
 */
final class Keywords {
    private static final Map<String, Integer> TYPES = types();

    private Keywords() {}

    /** Changes the token type of each keyword from WORD to the keyword's own. */
    static void mark(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i) instanceof CommonToken token && token.getType() == StatementGrammarParser.WORD) {
                String word = token.getText().toUpperCase(Locale.ROOT);
                boolean asOf = (word.equals("VERSION") || word.equals("TIMESTAMP"))
                        && i + 2 < tokens.size()
                        && tokens.get(i + 1).getType() == StatementGrammarParser.AS
                        && tokens.get(i + 2).getText().equalsIgnoreCase("of");
                token.setType(
                        asOf
                                ? StatementGrammarParser.AS_OF_KIND
                                : TYPES.getOrDefault(word, StatementGrammarParser.WORD));
            }
        }
    }

    // The keywords are the tokens that the grammar declares without a lexer rule. ANTLR numbers them last.
    private static Map<String, Integer> types() {
        Vocabulary vocabulary = StatementGrammarParser.VOCABULARY;
        Map<String, Integer> types = new HashMap<>();
        for (int type = StatementGrammarParser.OTHER + 1; type <= vocabulary.getMaxTokenType(); type++) {
            if (type != StatementGrammarParser.AS_OF_KIND) {
                types.put(vocabulary.getSymbolicName(type), type);
            }
        }
        return types;
    }
}
