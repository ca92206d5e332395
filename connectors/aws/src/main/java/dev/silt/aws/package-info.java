/** What the clients of all AWS services share: options, set-up and the wording of failures. */
@Internal
@NullMarked
package dev.silt.aws;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
