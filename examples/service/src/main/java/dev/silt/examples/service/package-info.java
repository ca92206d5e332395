/** A Spring Boot application that stores the JSON that is posted to it. The property {@code readings.table} is the table's location. */
@NullMarked
package dev.silt.examples.service;

import org.jspecify.annotations.NullMarked;
