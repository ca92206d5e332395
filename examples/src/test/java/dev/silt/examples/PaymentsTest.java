package dev.silt.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.ingest.Appender;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PaymentsTest {
    record Payment(String id, long cents) {}

    /** The code under test. It is given its table, so it does not know where that is. */
    record Payments(DeltaTable table) {
        void load(long batchNumber, List<Payment> payments) {
            table.write(payments).transaction("payments", batchNumber).run();
        }

        void refund(Snapshot read, String id) {
            try (Stream<Payment> paid = read.scan().where("id = ?", id).stream(Payment.class)) {
                long balance = paid.mapToLong(Payment::cents).sum();
                table.write(List.of(new Payment(id, -balance)))
                        .derivedFrom(read)
                        .run();
            }
        }
    }

    private static final Payment FIRST = new Payment("a", 950);
    private static final Payment SECOND = new Payment("b", 300);

    private DeltaTable table;
    private Payments payments;

    @BeforeEach
    void createTable(@TempDir Path folder) {
        table = DeltaTable.create(folder.toString(), "id STRING NOT NULL, cents BIGINT NOT NULL")
                .run();
        payments = new Payments(table);
    }

    @Test
    void aBatchThatIsDeliveredTwiceIsStoredOnce() {
        payments.load(1, List.of(FIRST, SECOND));
        new Payments(DeltaTable.open(table.location())).load(1, List.of(FIRST, SECOND)); // as after a restart

        assertThat(rows()).containsExactlyInAnyOrder(FIRST, SECOND);
    }

    @Test
    void oneBadRowStoresNothing() {
        assertThatThrownBy(() -> payments.load(1, List.of(FIRST, new Payment(null, 1))))
                .isInstanceOfSatisfying(
                        BadRowException.class, e -> assertThat(e.column()).isEqualTo("id"));

        assertThat(table.snapshot().version()).isZero();
    }

    @Test
    void ofTwoRefundsThatRaceOnlyOneIsPaid() {
        payments.load(1, List.of(FIRST));
        Snapshot bothRead = table.snapshot();

        payments.refund(bothRead, "a");
        assertThatThrownBy(() -> payments.refund(bothRead, "a")).isInstanceOf(ConflictException.class);

        assertThat(rows()).containsExactlyInAnyOrder(FIRST, new Payment("a", -950));
    }

    @Test
    void aRowIsAcknowledgedOnlyOnceItIsStored() {
        try (Appender appender = table.appender().maxDelay(Duration.ofDays(1)).open()) {
            CompletableFuture<Long> stored = appender.append(FIRST);
            assertThat(stored).isNotDone();

            appender.flush();

            assertThat(stored.join()).isEqualTo(1);
            assertThat(rows()).containsExactly(FIRST);
        }
    }

    @Test
    void aDeletedPaymentLeavesTheDiskAfterAWeek() {
        payments.load(1, List.of(FIRST));
        table.delete("id = ?", "a");
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(8));
        DeltaTable nextWeek =
                DeltaTable.open(table.location(), SiltContext.defaults().withClock(later));

        assertThat(Vacuum.of(table).run().files()).isEmpty();
        assertThat(Vacuum.of(nextWeek).run().files()).hasSize(1);
    }

    private List<Payment> rows() {
        try (Stream<Payment> rows = table.snapshot().scan().stream(Payment.class)) {
            return rows.toList();
        }
    }
}
