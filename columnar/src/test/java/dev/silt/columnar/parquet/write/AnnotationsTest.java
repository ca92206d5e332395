package dev.silt.columnar.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.parquet.schema.WriteSchema;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.Test;

class AnnotationsTest {
    @Test
    void aLocalTimestampHasTheLegacyAnnotationAndStillReadsAsLocal() {
        SchemaElement column = new WriteSchema(new StructType().add("t", TimestampNTZType.TIMESTAMP_NTZ))
                .elements()
                .get(1);

        assertThat(column.getConverted_type()).isEqualTo(ConvertedType.TIMESTAMP_MICROS);
        assertThat(column.getLogicalType().getTIMESTAMP().isIsAdjustedToUTC()).isFalse();
        assertThat(StoredType.of(column).type()).isEqualTo(TimestampNTZType.TIMESTAMP_NTZ);
    }
}
