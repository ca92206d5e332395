package dev.silt.hadoop;

import dev.silt.columnar.io.OutputFile;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.slf4j.LoggerFactory;

/** A file that is written at {@code start} and then renamed to {@code target}, unless the two are the same. */
final class HadoopOutputFile implements OutputFile {
    private final FileSystem files;
    private final Path start;
    private final Path target;
    private final FSDataOutputStream out;
    private boolean ended;

    HadoopOutputFile(FileSystem files, Path start, Path target) throws IOException {
        this.files = files;
        this.start = start;
        this.target = target;
        FSDataOutputStreamBuilder<?, ?> file = files.createFile(start);
        out = file.recursive()
                .overwrite(true)
                .opt("fs.s3a.create.performance", true)
                .build();
    }

    @Override
    public String location() {
        return target.toString();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
    }

    @Override
    public void finish() throws IOException {
        if (out.hasCapability(StreamCapabilities.HSYNC)) {
            out.hsync();
        }
        out.close();
        if (!start.equals(target)) {
            FileContext.getFileContext(files.getUri(), files.getConf()).rename(start, target, Options.Rename.OVERWRITE);
        }
        ended = true;
    }

    @Override
    public void close() {
        if (ended) {
            return;
        }
        ended = true;
        try {
            if (out.hasCapability(StreamCapabilities.ABORTABLE_STREAM)) {
                out.abort();
            } else {
                out.close();
                files.delete(start, false);
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(HadoopOutputFile.class).warn("Could not remove the unfinished file {}.", start, e);
        }
    }
}
