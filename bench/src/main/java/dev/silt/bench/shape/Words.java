package dev.silt.bench.shape;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Made-up words that compress about as well as real ones. */
final class Words {
    private static final String CONSONANTS = "bcdfghklmnprrsstttvw";
    private static final String VOWELS = "aaeeeiioou";

    private Words() {}

    static List<String> make(SplittableRandom random, int count) {
        Set<String> words = new LinkedHashSet<>();
        while (words.size() < count) {
            char[] word = new char[random.nextInt(3, 11)];
            for (int i = 0; i < word.length; i++) {
                String letters = i % 2 == 0 ? CONSONANTS : VOWELS;
                word[i] = letters.charAt(random.nextInt(letters.length()));
            }
            words.add(new String(word));
        }
        return List.copyOf(words);
    }
}
