/** Every feature through every interface at two sizes, to find work that grows faster than the job. */
@NullMarked
package dev.silt.bench.scale;

import org.jspecify.annotations.NullMarked;
