package dev.silt.examples.service;

import dev.silt.micrometer.MicrometerMetrics;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.ingest.Appender;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Opens one table and one appender, which all requests share. */
@SpringBootApplication
public class ReadingsService {
    public static void main(String[] arguments) {
        SpringApplication.run(ReadingsService.class, arguments);
    }

    @Bean
    DeltaTable table(@Value("${readings.table}") String location, MeterRegistry meters) {
        return DeltaTable.create(location, Reading.class)
                .context(SiltContext.defaults().withListener(new MicrometerMetrics(meters)))
                .property("delta.autoOptimize.autoCompact", "true")
                .ifNotExists()
                .run();
    }

    /** Spring closes it after the web server has stopped, which commits the rows that are left. */
    @Bean
    Appender appender(DeltaTable table, @Value("${readings.retry-for}") Duration retryFor) {
        return table.appender()
                .maxDelay(Duration.ofMillis(100))
                .retryFor(retryFor)
                .open();
    }
}
