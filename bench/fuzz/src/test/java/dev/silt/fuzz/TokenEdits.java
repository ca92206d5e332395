package dev.silt.fuzz;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads the fuzzer's bytes as a list of edits to the tokens of a text. Changing the text's own bytes mostly breaks its syntax,
 * and so seldom reaches the code behind the parser.
 */
final class TokenEdits {
    private static final Pattern TOKEN = Pattern.compile(
            "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|[X]?'[^'\\n]*+'|-?[\\w]++(?:\\.\\d\\w*+)?|[<>=!|]++|.", Pattern.DOTALL);

    /** An edit is the seed from which its place and word are drawn, or zero for none. */
    private static final int EDIT_BYTES = Integer.BYTES;

    private static final int MOST_EDITS = 8;

    private final List<String> words;

    private TokenEdits(List<String> words) {
        this.words = words;
    }

    /** The samples, and for each a twin that takes edits. An edit puts in one of these words or of the samples' own. */
    static List<Sample> addedTo(List<Sample> samples, List<String> oddWords) {
        Set<String> own = new LinkedHashSet<>();
        samples.forEach(sample -> own.addAll(tokens(sample)));
        List<String> words = new ArrayList<>(own);
        // Half of all edits should put in an odd word.
        do {
            words.addAll(oddWords);
        } while (words.size() < 2 * own.size());
        TokenEdits edits = new TokenEdits(words);
        List<Sample> all = new ArrayList<>(samples);
        for (Sample sample : samples) {
            List<String> tokens = tokens(sample);
            all.add(new Sample(
                    "tokens of " + sample.name(),
                    new byte[2 * EDIT_BYTES],
                    bytes -> edits.read(sample, tokens, bytes)));
        }
        return all;
    }

    private static List<String> tokens(Sample sample) {
        return TOKEN.matcher(new String(sample.bytes(), StandardCharsets.UTF_8))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private void read(Sample sample, List<String> original, byte[] script) {
        List<String> tokens = new ArrayList<>(original);
        int[] values = IntStream.range(0, tokens.size())
                .filter(at -> original.get(at).length() > 1
                        || Character.isLetterOrDigit(original.get(at).charAt(0)))
                // Another key of a JSON object would only make the field a missing one.
                .filter(at -> !(original.get(at).startsWith("\"")
                        && at + 1 < original.size()
                        && original.get(at + 1).equals(":")))
                .toArray();
        ByteBuffer edits = ByteBuffer.wrap(script, 0, Math.min(script.length, MOST_EDITS * EDIT_BYTES));
        while (edits.remaining() >= EDIT_BYTES) {
            int seed = edits.getInt();
            if (seed == 0) {
                continue;
            }
            SplittableRandom random = new SplittableRandom(seed);
            int anywhere = random.nextInt(tokens.size());
            String word = words.get(random.nextInt(words.size()));
            switch (random.nextInt(40)) {
                case 0, 1, 2 -> tokens.set(anywhere, "");
                case 3, 4, 5 -> tokens.set(anywhere, tokens.get(anywhere) + word);
                case 6 -> {
                    // A repeated run of tokens makes deep nesting and long chains.
                    int end = Math.min(original.size(), anywhere + 1 + random.nextInt(8));
                    String run = String.join("", original.subList(anywhere, end));
                    tokens.set(anywhere, run.repeat(1 << random.nextInt(13)) + original.get(anywhere));
                }
                default -> tokens.set(values.length == 0 ? anywhere : values[random.nextInt(values.length)], word);
            }
        }
        String text = String.join("", tokens);
        try {
            sample.reader().accept(text.getBytes(StandardCharsets.UTF_8));
        } catch (RuntimeException | AssertionError e) {
            e.addSuppressed(new EditedText(text));
            throw e;
        }
    }

    /** Shows the text in a failure's trace, since the saved input has only the edits. */
    private static final class EditedText extends Exception {
        private static final long serialVersionUID = 1L;

        EditedText(String text) {
            super(text, null, false, false);
        }
    }
}
