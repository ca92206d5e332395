package dev.silt.aws.s3;

import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.StorageProvider;
import java.util.Map;

/** Serves {@code s3://} locations. It loads none of the SDK until one is opened. */
public final class S3StorageProvider implements StorageProvider {
    @Override
    public boolean supports(String scheme) {
        return scheme.equals("s3");
    }

    @Override
    public Storage open(String location, Map<String, String> options) {
        return S3Objects.storage(location, options, null);
    }

    @Override
    public Storage open(String location, Map<String, String> options, CredentialSource credentials) {
        return S3Objects.storage(location, options, credentials);
    }
}
