/** Lambda handlers that keep a table of messages. The environment variable {@code TABLE} is its location. */
@NullMarked
package dev.silt.examples.lambda;

import org.jspecify.annotations.NullMarked;
