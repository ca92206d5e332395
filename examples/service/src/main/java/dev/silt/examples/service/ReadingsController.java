package dev.silt.examples.service;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.ingest.Appender;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Answers a request once its rows are durable. No thread waits for the commit. */
@RestController
class ReadingsController {
    record Receipt(int rows, long version) {}

    private final Appender appender;

    ReadingsController(Appender appender) {
        this.appender = appender;
    }

    @PostMapping("/readings")
    CompletableFuture<Receipt> store(@RequestBody List<Reading> readings) {
        int rows = readings.size();
        return appender.append(readings).thenApply(version -> new Receipt(rows, version));
    }

    @ExceptionHandler
    ProblemDetail refused(BadInputException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
    }

    @ExceptionHandler
    ProblemDetail inDoubt(UnknownOutcomeException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.GATEWAY_TIMEOUT, "The rows may or may not be stored.");
    }

    // The appender has logged the cause, which names the table and is not for clients.
    @ExceptionHandler
    ProblemDetail failed(SiltException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, "The rows were not stored.");
    }
}
