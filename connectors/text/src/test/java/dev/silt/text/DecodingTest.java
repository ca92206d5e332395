package dev.silt.text;

import static dev.silt.text.Texts.input;
import static dev.silt.text.Texts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodingTest {
    private static final String TEXT = "Stadt\tPreis\r\nKöln\t1,50\r\n";
    private static final Texts.Table TABLE = Texts.table("Stadt: STRING, Preis: DOUBLE", "[Köln, 1.5]");

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) {
        byte[] bytes = ("\uFEFF" + TEXT).getBytes(Charset.forName(encoding));

        assertThat(read(stream(bytes, "a.txt"), null)).isEqualTo(TABLE);
    }

    @Test
    void bytesThatTheNamedEncodingLacksAreRefused() {
        TextInput input = stream(TEXT.getBytes(StandardCharsets.UTF_8), "a.csv").encoding(StandardCharsets.US_ASCII);

        assertThatThrownBy(() -> read(input, null)).hasMessageContainingAll("a.csv line 1", "encoding(");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n,s\n1,x\n|2,é\n",
                "n,s\n1,x\n|é,x\n",
                "{\"n\":1}\n|{\"é\":1}\n",
                "{\"n\":1}\n|{\"s\":[\"\\né\"]}\n"
            })
    void invalidUtf8IsRefusedWhereverItIs(String sample) {
        String start = sample.substring(0, sample.indexOf('|'));
        String row = start.lines().reduce((first, second) -> second).orElseThrow() + "\n";
        String text = start + row.repeat(20_000) + sample.substring(start.length() + 1);

        for (StructType target : Arrays.asList(null, new StructType().add("n", LongType.LONG))) {
            assertThatThrownBy(() -> read(stream(text.getBytes(StandardCharsets.ISO_8859_1), "a"), target))
                    .hasMessageStartingWith("a line " + text.lines().count() + ": the bytes e9 are not valid UTF-8");
        }
    }

    @Test
    void zstdIsReadAndRefusedIfCutShort(@TempDir Path folder) throws IOException {
        byte[] whole = Zstd.compress(TEXT.getBytes(StandardCharsets.UTF_8));
        Path cut = Files.write(folder.resolve("cut.csv.zst"), Arrays.copyOf(whole, whole.length - 2));

        assertThat(read(TextInput.of(Files.write(folder.resolve("a.csv.zst"), whole)), null))
                .isEqualTo(TABLE);
        assertThatThrownBy(() -> read(TextInput.of(cut), null)).hasMessageContaining("its ZSTD data is damaged");
    }

    @ParameterizedTest
    @CsvSource({
        "a.xlsx, an Excel workbook",
        "a.ZIP, a zip archive",
        "a.csv.bz2, compressed with bzip2",
        "a.tar.gz, a tar archive"
    })
    void aFormatThatIsNotReadIsNamed(String name, String format) {
        assertThatThrownBy(() -> read(input(name, "PK"), null))
                .hasMessageStartingWith(name + " is " + format)
                .hasMessageNotContaining("encoding(");
    }

    private static TextInput stream(byte[] bytes, String name) {
        return TextInput.of(new ByteArrayInputStream(bytes), name);
    }
}
