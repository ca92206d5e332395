/**
 * Table maintenance. This package has {@link dev.silt.compaction.Compaction}, which is the place to start,
 * auto-compaction and {@link dev.silt.compaction.DropFeature}. Vacuum, restore, clone, erasure, inspection,
 * verification and maintenance of many tables each have a subpackage.
 */
@NullMarked
package dev.silt.compaction;

import org.jspecify.annotations.NullMarked;
