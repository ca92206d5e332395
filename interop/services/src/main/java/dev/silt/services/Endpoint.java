package dev.silt.services;

import java.util.HashMap;
import java.util.Map;

/** A server on loopback, and the settings that lead a client to it and nowhere else. */
public record Endpoint(int port) {
    public static final String REGION = "us-east-1";
    public static final String ACCESS_KEY = "made-up-access-key";
    public static final String SECRET_KEY = "made-up-secret-key";

    public String url() {
        return LocalServer.endpoint(port);
    }

    /** Silt's storage options, with further keys and values in turn. */
    public Map<String, String> options(String... more) {
        Map<String, String> options = new HashMap<>(Map.of(
                "s3.endpoint", url(),
                "glue.endpoint", url(),
                "aws.region", REGION,
                "aws.accessKeyId", ACCESS_KEY,
                "aws.secretAccessKey", SECRET_KEY));
        for (int i = 0; i < more.length; i += 2) {
            options.put(more[i], more[i + 1]);
        }
        return options;
    }

    /** The settings of hadoop-aws. */
    public Map<String, String> hadoopSettings() {
        return Map.of(
                "fs.s3a.endpoint",
                url(),
                "fs.s3a.endpoint.region",
                REGION,
                "fs.s3a.access.key",
                ACCESS_KEY,
                "fs.s3a.secret.key",
                SECRET_KEY,
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.path.style.access",
                "true",
                "fs.s3a.fast.upload.buffer",
                "array");
    }

    /** Replaces every AWS setting in the environment of a process. The last two are for delta-rs. */
    public ProcessBuilder configure(ProcessBuilder process) {
        Map<String, String> environment = process.environment();
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        environment.putAll(Map.of(
                "AWS_ENDPOINT_URL",
                url(),
                "AWS_REGION",
                REGION,
                "AWS_ACCESS_KEY_ID",
                ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET_KEY,
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_ALLOW_HTTP",
                "true",
                "AWS_CONDITIONAL_PUT",
                "etag"));
        return process;
    }
}
