/**
 * Unity Catalog, for a catalog whose setting {@code type} is {@code unity}. It uses the server's Delta API. Start at
 * {@code UnityCatalog}, and {@code ManagedTable} for commits.
 */
@Internal
@NullMarked
package dev.silt.unity;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
