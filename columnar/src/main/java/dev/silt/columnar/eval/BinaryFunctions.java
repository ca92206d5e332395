package dev.silt.columnar.eval;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Cast;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Binds digests, UUIDs, and bytes as hexadecimal or Base64 text. */
final class BinaryFunctions {
    private static final DataType BINARY = BinaryType.BINARY;
    private static final DataType STRING = StringType.STRING;

    private BinaryFunctions() {}

    static @Nullable Node bind(Arguments call) {
        String name = call.name();
        return switch (name) {
            case "hash" -> SparkHash.bind(call, IntegerType.INTEGER, new Murmur3());
            case "xxhash64" -> SparkHash.bind(call, LongType.LONG, new XxHash64());

            case "uuid" -> RandomUuid.bind(call);
            // As in Spark, encoding breaks lines after 76 characters, and decoding skips characters outside Base64.
            case "base64" ->
                Rowwise.of(
                        name,
                        STRING,
                        call.typed(BINARY),
                        values -> Base64.getMimeEncoder().encodeToString((byte[]) values[0]));
            case "unbase64" ->
                Rowwise.of(
                        name,
                        BINARY,
                        call.typed(STRING),
                        values -> Base64.getMimeDecoder().decode((String) values[0]));
            case "md5" -> Rowwise.of(name, STRING, call.typed(BINARY), values -> digest("MD5", values[0]));
            case "sha", "sha1" -> Rowwise.of(name, STRING, call.typed(BINARY), values -> digest("SHA-1", values[0]));
            case "sha2" ->
                Rowwise.of(name, STRING, call.typed(BINARY, IntegerType.INTEGER), values -> switch ((int) values[1]) {
                    case 0 -> digest("SHA-256", values[0]);
                    case 224, 256, 384, 512 -> digest("SHA-" + values[1], values[0]);
                    default -> null;
                });
            case "crc32" ->
                Rowwise.of(name, LongType.LONG, call.typed(BINARY), values -> {
                    CRC32 checksum = new CRC32();
                    checksum.update((byte[]) values[0]);
                    return checksum.getValue();
                });
            case "hex" ->
                Cast.isNumeric(call.count(1).get(0).kind)
                        ? Rowwise.of(
                                name,
                                STRING,
                                call.typed(LongType.LONG),
                                values -> Long.toHexString((long) values[0]).toUpperCase(Locale.ROOT))
                        : Rowwise.of(name, STRING, call.typed(BINARY), values -> hex((byte[]) values[0]));
            case "unhex" ->
                Rowwise.orNull(
                        name,
                        BINARY,
                        call.typed(STRING),
                        values -> HexFormat.of().parseHex("0".repeat(((String) values[0]).length() % 2) + values[0]));
            default -> null;
        };
    }

    private static String hex(byte[] bytes) {
        Rowwise.requireResult(2L * bytes.length);
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }

    private static String digest(String algorithm, Object bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest((byte[]) bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new UnsupportedFeatureException("This JVM has no " + algorithm + " digest.");
        }
    }
}
