package dev.silt.text;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Turns a file's stored bytes into UTF-8 text: decompresses them, and applies the byte-order mark or encoding. */
final class Decoding {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    private Decoding() {}

    /**
     * Throws {@link BadInputException} if the extension is that of a spreadsheet, archive or unsupported compression.
     */
    static void requireText(String name) {
        String extension = extension(name);
        String format = switch (extension) {
            case "xlsx", "xlsm", "xlsb", "xls" -> "an Excel workbook. Save the sheet as CSV";
            case "ods" -> "an OpenDocument spreadsheet. Save the sheet as CSV";
            case "zip", "7z", "rar", "tar" -> "a " + extension + " archive. Unpack it";
            case "tgz" -> "a tar archive. Unpack it";
            case "bz2" -> "compressed with bzip2. Silt reads gzip and ZSTD, so decompress it";
            case "xz", "lz4", "snappy" ->
                "compressed with " + extension + ". Silt reads gzip and ZSTD, so decompress it";
            default -> null;
        };
        if (format != null) {
            throw new BadInputException(name + " is " + format + " first.");
        }
    }

    /** The extension in lower case, before any {@code .gz} or {@code .zst}. */
    static String extension(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        String plain =
                lower.endsWith(".gz") || lower.endsWith(".zst") ? lower.substring(0, lower.lastIndexOf('.')) : lower;
        return plain.indexOf('.') < 0 ? "" : plain.substring(plain.lastIndexOf('.') + 1);
    }

    /** Closing the result closes {@code stored}. UTF-8 passes through unchecked, and is validated as it is parsed. */
    static InputStream utf8(InputStream stored, String name, Charset encoding) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(decompressed(stored, name))
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : encoding;
        return charset.equals(StandardCharsets.UTF_8)
                ? in
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(in, charset.newDecoder()))
                        .setCharset(StandardCharsets.UTF_8)
                        .get();
    }

    /** Translates a read failure at {@code line} into the exception for the user. */
    static SiltException failure(IOException e, String name, long line) {
        if (e instanceof CharacterCodingException) {
            return new BadRowException(
                    Chunk.place(name, line),
                    null,
                    "the text from here on has bytes that are not valid in its encoding. Name the right one with encoding(...)");
        }
        if (e instanceof EOFException) {
            return new BadInputException("Could not read " + name + ": its gzip data is cut short.", e);
        }
        String codec = e instanceof ZipException ? "gzip" : e instanceof ZstdIOException ? "ZSTD" : null;
        return codec == null
                ? StorageException.of("read " + name, e)
                : new BadInputException(
                        "Could not read " + name + ": its " + codec + " data is damaged (" + e.getMessage() + ").", e);
    }

    private static InputStream decompressed(InputStream stored, String name) throws IOException {
        if (name.toLowerCase(Locale.ROOT).endsWith(".zst")) {
            return new ZstdInputStreamNoFinalizer(stored);
        }
        // Standard input has no extension, and may be gzipped too.
        PushbackInputStream in = new PushbackInputStream(stored, 2);
        byte[] magic = in.readNBytes(2);
        in.unread(magic);
        return Arrays.equals(magic, new byte[] {0x1f, (byte) 0x8b}) ? new GZIPInputStream(in, GZIP_BUFFER_BYTES) : in;
    }
}
