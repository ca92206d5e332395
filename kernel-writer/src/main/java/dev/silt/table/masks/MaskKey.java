package dev.silt.table.masks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.ColumnPath;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The secret of the mask {@code hash}.
 *
 * <p>A hash is 64 hexadecimal digits: the first 48 of the value's HMAC-SHA256, and then 16 of an HMAC of those. Those
 * last 16 digits, the seal, identify a value that is already a hash, so that it is not hashed again. They cannot be
 * forged without the key.
 */
final class MaskKey {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int SHORTEST = 16;
    private static final int HASH_DIGITS = 48;
    private static final int SEAL_DIGITS = 16;

    /** This byte never occurs in UTF-8, so the HMAC of a value can never be used as a seal. */
    private static final byte SEAL_PREFIX = (byte) 0xFF;

    private static final HexFormat HEX = HexFormat.of();

    private final SecretKeySpec secret;

    /** The key of the context, or else of the environment. {@code column} is one that needs it. */
    MaskKey(@Nullable String given, ColumnPath column) {
        String text = given != null ? given : System.getenv("SILT_MASK_KEY");
        if (text == null || text.length() < SHORTEST) {
            throw new InvalidCallException("Column \"" + column + "\" is hashed, which needs a secret key of at least "
                    + SHORTEST + " characters. Set SILT_MASK_KEY, or in Java give it to SiltContext.withMaskKey.");
        }
        secret = new SecretKeySpec(text.getBytes(UTF_8), ALGORITHM);
    }

    /** What the table stores to recognize this key. */
    String check() {
        return seal(newMac(), "key");
    }

    /** A function from a value to its hash, for one thread. */
    UnaryOperator<String> hasher() {
        Mac mac = newMac();
        return value -> {
            if (isHash(mac, value)) {
                return value;
            }
            String digits = HEX.formatHex(mac.doFinal(value.getBytes(UTF_8)), 0, HASH_DIGITS / 2);
            return digits + seal(mac, digits);
        };
    }

    private static boolean isHash(Mac mac, String value) {
        return value.length() == HASH_DIGITS + SEAL_DIGITS
                && MessageDigest.isEqual(
                        seal(mac, value.substring(0, HASH_DIGITS)).getBytes(UTF_8),
                        value.substring(HASH_DIGITS).getBytes(UTF_8));
    }

    private static String seal(Mac mac, String text) {
        mac.update(SEAL_PREFIX);
        return HEX.formatHex(mac.doFinal(text.getBytes(UTF_8)), 0, SEAL_DIGITS / 2);
    }

    private Mac newMac() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(secret);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new AssertionError("Every Java platform has " + ALGORITHM + ".", e);
        }
    }
}
