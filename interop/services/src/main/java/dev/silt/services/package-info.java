/** Local stand-ins for AWS. Everything here listens on the loopback interface only. */
@NullMarked
package dev.silt.services;

import org.jspecify.annotations.NullMarked;
