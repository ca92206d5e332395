package dev.silt.table.log;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;

/** The columns of a classic checkpoint, in Spark's order: some readers find them by position. */
final class ActionSchema {
    private static final DataType TEXT = StringType.STRING;
    private static final DataType LONG = LongType.LONG;
    private static final DataType INT = IntegerType.INTEGER;
    private static final DataType FLAG = BooleanType.BOOLEAN;
    private static final DataType TEXT_LIST = new ArrayType(TEXT, true);
    private static final DataType TEXT_MAP = new MapType(TEXT, TEXT, true);

    private static final StructType DELETION_VECTOR = new StructType()
            .add("storageType", TEXT)
            .add("pathOrInlineDv", TEXT)
            .add("offset", INT)
            .add("sizeInBytes", INT)
            .add("cardinality", LONG);

    private static final StructType ADD = new StructType()
            .add("path", TEXT)
            .add("partitionValues", TEXT_MAP)
            .add("size", LONG)
            .add("modificationTime", LONG)
            .add("dataChange", FLAG)
            .add("tags", TEXT_MAP)
            .add("deletionVector", DELETION_VECTOR)
            .add("baseRowId", LONG)
            .add("defaultRowCommitVersion", LONG)
            .add("clusteringProvider", TEXT)
            .add("stats", TEXT);

    private static final StructType REMOVE = new StructType()
            .add("path", TEXT)
            .add("deletionTimestamp", LONG)
            .add("dataChange", FLAG)
            .add("extendedFileMetadata", FLAG)
            .add("partitionValues", TEXT_MAP)
            .add("size", LONG)
            .add("deletionVector", DELETION_VECTOR)
            .add("baseRowId", LONG)
            .add("defaultRowCommitVersion", LONG);

    private static final StructType METADATA = new StructType()
            .add("id", TEXT)
            .add("name", TEXT)
            .add("description", TEXT)
            .add("format", new StructType().add("provider", TEXT).add("options", TEXT_MAP))
            .add("schemaString", TEXT)
            .add("partitionColumns", TEXT_LIST)
            .add("configuration", TEXT_MAP)
            .add("createdTime", LONG);

    private static final StructType PROTOCOL = new StructType()
            .add("minReaderVersion", INT)
            .add("minWriterVersion", INT)
            .add("readerFeatures", TEXT_LIST)
            .add("writerFeatures", TEXT_LIST);

    private static final StructType TRANSACTION =
            new StructType().add("appId", TEXT).add("version", LONG).add("lastUpdated", LONG);

    private static final StructType DOMAIN =
            new StructType().add("domain", TEXT).add("configuration", TEXT).add("removed", FLAG);

    static final StructType CHECKPOINT = new StructType()
            .add("txn", TRANSACTION)
            .add("add", ADD)
            .add("remove", REMOVE)
            .add("metaData", METADATA)
            .add("protocol", PROTOCOL)
            .add("domainMetadata", DOMAIN);

    /** A v2 checkpoint that holds its file actions itself, and so names no sidecar. */
    static final StructType V2_CHECKPOINT = CHECKPOINT
            .add("checkpointMetadata", new StructType().add("version", LONG).add("tags", TEXT_MAP))
            .add(
                    "sidecar",
                    new StructType()
                            .add("path", TEXT)
                            .add("sizeInBytes", LONG)
                            .add("modificationTime", LONG)
                            .add("tags", TEXT_MAP));

    private ActionSchema() {}
}
