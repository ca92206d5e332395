/** A Delta log store for Spark, with which Spark can write to a table beside Silt. It uses no other part of Silt. */
package dev.silt.spark;
