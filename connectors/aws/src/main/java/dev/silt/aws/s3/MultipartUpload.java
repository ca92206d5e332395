package dev.silt.aws.s3;

import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.object.Body;
import dev.silt.table.storage.object.ObjectClient;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** The requests of one multipart upload. */
record MultipartUpload(S3Objects objects, BucketLocation file, String id) implements ObjectClient.Upload {
    @Override
    public String send(int number, long position, Body part, boolean last) throws IOException {
        return objects.call(
                        "s3:PutObject",
                        file,
                        s3 -> s3.uploadPart(
                                upload -> upload.bucket(file.bucket())
                                        .key(file.key())
                                        .uploadId(id)
                                        .partNumber(number)
                                        .overrideConfiguration(objects.settings(part)),
                                S3Objects.content(part)))
                .eTag();
    }

    @Override
    public void complete(List<String> tags) throws IOException {
        List<CompletedPart> parts = IntStream.range(0, tags.size())
                .mapToObj(i -> CompletedPart.builder()
                        .partNumber(i + 1)
                        .eTag(tags.get(i))
                        .build())
                .toList();
        objects.call(
                "s3:PutObject",
                file,
                s3 -> s3.completeMultipartUpload(end -> end.bucket(file.bucket())
                        .key(file.key())
                        .uploadId(id)
                        .multipartUpload(upload -> upload.parts(parts))
                        .overrideConfiguration(objects::sign)));
    }

    @Override
    public void abort() throws IOException {
        objects.call(
                "s3:AbortMultipartUpload",
                file,
                s3 -> s3.abortMultipartUpload(abort ->
                        abort.bucket(file.bucket()).key(file.key()).uploadId(id).overrideConfiguration(objects::sign)));
    }
}
