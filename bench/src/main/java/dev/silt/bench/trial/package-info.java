/** What a job works with: an engine's process, the inputs, the clock and the check of what it wrote. */
@NullMarked
package dev.silt.bench.trial;

import org.jspecify.annotations.NullMarked;
