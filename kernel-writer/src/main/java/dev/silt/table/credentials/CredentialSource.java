package dev.silt.table.credentials;

/**
 * Supplies short-lived credentials for tables on S3, Azure or GCS. Give it to {@code SiltContext.withCredentials}.
 *
 * <p>Each open table asks before its first request and keeps the answer. It asks again five minutes before the expiry,
 * or half way to it if that is later, and whenever the store denies a request. So one write can outlast many
 * credentials.
 */
@FunctionalInterface
public interface CredentialSource {
    /**
     * Fetches new credentials. It may be called on any thread, and for several tables at once.
     *
     * <p>If it throws while the last credentials are still valid, Silt goes on with those. Otherwise the operation
     * fails with a {@link dev.silt.columnar.StorageException}, which is retryable if this method threw a retryable one.
     *
     * @param location the table's folder, such as {@code s3://lake/events}
     * @return credentials of the kind that the location's store takes
     */
    StorageCredentials fetch(String location);
}
