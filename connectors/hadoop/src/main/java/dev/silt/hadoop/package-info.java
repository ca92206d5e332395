/** Storage on Hadoop's file systems, such as {@code s3a://} and {@code hdfs://}. Start at {@code HadoopStorage}. */
@Internal
@NullMarked
package dev.silt.hadoop;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
