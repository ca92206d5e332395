package dev.silt.table.storage;

import dev.silt.columnar.InvalidCallException;

/**
 * A table's folder, or a file, on a remote store.
 *
 * @param bucket the URI's authority
 * @param key the rest as plain text, with no slash at the start
 */
public record BucketLocation(String scheme, String bucket, String key) {
    public static BucketLocation parse(String location) {
        String scheme = FilePaths.scheme(location);
        if (scheme == null) {
            throw new InvalidCallException(location + " is not a URI such as s3://bucket/folder.");
        }
        String rest = location.substring(scheme.length() + 1);
        // A secret key may hold slashes, so its end is not the first of them.
        if (rest.matches("//[^/:@]*:(?!\\d*/)[^@]*@.*")) {
            throw new InvalidCallException(
                    "A " + scheme + ":// location cannot hold a key or a password, which would end up in"
                            + " logs. Give it in the environment or as a storage option.");
        }
        if (!rest.startsWith("//")) {
            return new BucketLocation(scheme, "", rest.substring(1));
        }
        int slash = rest.indexOf('/', 2);
        return slash < 0
                ? new BucketLocation(scheme, rest.substring(2), "")
                : new BucketLocation(scheme, rest.substring(2, slash), rest.substring(slash + 1));
    }

    /** Resolves the path of a file to read, which may be absolute and in another bucket. */
    public BucketLocation anywhere(String path) {
        if (path.startsWith("/")) {
            return new BucketLocation(scheme, bucket, path.substring(1));
        }
        return FilePaths.isAbsolute(path) ? parse(path) : new BucketLocation(scheme, bucket, prefix() + path);
    }

    /** Resolves the path of a file to write or delete, and refuses one outside this folder. */
    public BucketLocation inside(String path) {
        BucketLocation file = anywhere(path);
        if (!file.isOnStoreOf(this)
                || !file.bucket.equals(bucket)
                || !file.key.startsWith(prefix())
                || ("/" + file.key + "/").contains("/../")) {
            throw new InvalidCallException(path + " is outside the table " + this + ", so Silt will not change it.");
        }
        return file;
    }

    /** Whether both are on one kind of store. Engines spell S3's scheme in three ways. */
    public boolean isOnStoreOf(BucketLocation other) {
        return scheme.equals(other.scheme) || (isOnS3() && other.isOnS3());
    }

    public boolean isOnS3() {
        return scheme.equals("s3") || scheme.equals("s3a") || scheme.equals("s3n");
    }

    /** What the keys inside this folder start with. */
    public String prefix() {
        return key.isEmpty() || key.endsWith("/") ? key : key + "/";
    }

    @Override
    public String toString() {
        return scheme + "://" + bucket + (key.isEmpty() ? "" : "/" + key);
    }
}
