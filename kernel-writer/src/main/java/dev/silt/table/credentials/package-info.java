/**
 * Short-lived credentials for an object store, such as those that a catalog vends for one table. Start at
 * {@link dev.silt.table.credentials.CredentialSource}.
 */
@NullMarked
package dev.silt.table.credentials;

import org.jspecify.annotations.NullMarked;
