package dev.silt.hadoop;

import dev.silt.columnar.ServiceFailure;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Marks the failures of Hadoop's file systems that are not worth retrying. */
final class HadoopErrors {
    /** hadoop-aws need not be on the class path, so its exceptions are known by name. */
    private static final Set<String> NOT_RETRYABLE = Set.of(
            "AccessControlException",
            "AWSBadRequestException",
            "AWSRedirectException",
            "UnknownStoreException",
            "UnsupportedFileSystemException");

    /** A call to a file system. */
    interface Call<T extends @Nullable Object> {
        T run() throws IOException;
    }

    private HadoopErrors() {}

    static <T extends @Nullable Object> T explained(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    static IOException explain(IOException failure) {
        return NOT_RETRYABLE.contains(failure.getClass().getSimpleName())
                ? new ServiceFailure(ServiceFailure.Kind.REFUSED, String.valueOf(failure.getMessage()), failure)
                : failure;
    }
}
