/**
 * A Delta log store with which Spark can safely write to a table beside Silt. It uses no other part of Silt. Start at
 * {@link dev.silt.spark.ConditionalLogStore}.
 */
package dev.silt.spark;
