package dev.silt.table.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.Vocabulary;

/** The words that mean something only in a statement. */
final class Keywords {
    /** As in {@code NATURAL LEFT OUTER JOIN}. */
    private static final int WORDS_BEFORE_JOIN = 3;

    private static final Map<String, Integer> TYPES = types();

    private Keywords() {}

    /** Gives each keyword among a statement's tokens its own type. */
    static void mark(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i) instanceof CommonToken token && token.getType() == SqlGrammarParser.WORD) {
                String word = token.getText().toUpperCase(Locale.ROOT);
                boolean asOf = (word.equals("VERSION") || word.equals("TIMESTAMP"))
                        && i + 2 < tokens.size()
                        && tokens.get(i + 1).getType() == SqlGrammarParser.AS
                        && tokens.get(i + 2).getText().equalsIgnoreCase("of");
                token.setType(asOf ? SqlGrammarParser.AS_OF_KIND : TYPES.getOrDefault(word, SqlGrammarParser.WORD));
            }
        }
    }

    /** Throws if the parser stopped at SQL that is valid in Spark and that Silt leaves to query engines. */
    static void refuseByName(TokenStream tokens, Token unexpected) {
        int at = unexpected.getTokenIndex();
        for (int i = at; i < Math.min(tokens.size(), at + WORDS_BEFORE_JOIN + 1); i++) {
            if (tokens.get(i).getType() == SqlGrammarParser.JOIN) {
                throw SqlErrors.leftToOthers(tokens.get(i), "joins");
            }
        }
        String before = at == 0 ? "" : tokens.get(at - 1).getText();
        int type = unexpected.getType();
        if (before.equalsIgnoreCase("over") || unexpected.getText().equalsIgnoreCase("over")) {
            throw SqlErrors.leftToOthers(unexpected, "window functions");
        } else if ((type == SqlGrammarParser.SELECT && before.equals("("))
                || (unexpected.getText().equals("(") && tokens.get(at + 1).getType() == SqlGrammarParser.SELECT)) {
            throw SqlErrors.leftToOthers(unexpected, "subqueries inside expressions, which are joins");
        } else if (type == SqlGrammarParser.EXCEPT || type == SqlGrammarParser.INTERSECT) {
            throw SqlErrors.leftToOthers(unexpected, unexpected.getText().toUpperCase(Locale.ROOT));
        }
    }

    // The tokens that the grammar only declares are numbered after all that the lexer makes.
    private static Map<String, Integer> types() {
        Vocabulary vocabulary = SqlGrammarParser.VOCABULARY;
        Map<String, Integer> types = new HashMap<>();
        for (int type = SqlGrammarParser.OTHER + 1; type <= vocabulary.getMaxTokenType(); type++) {
            if (type != SqlGrammarParser.AS_OF_KIND) {
                types.put(vocabulary.getSymbolicName(type), type);
            }
        }
        return types;
    }
}
