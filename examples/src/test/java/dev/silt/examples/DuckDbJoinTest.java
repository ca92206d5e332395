package dev.silt.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.DeltaColumn;
import dev.silt.table.DeltaTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbJoinTest {
    private record Order(
            long id,
            int customer_id,
            @DeltaColumn(precision = 10, scale = 2) BigDecimal amount) {}

    private record Customer(int id, String name) {}

    private record Total(long id, String name, BigDecimal amount, BigDecimal runningTotal) {}

    @Test
    void eachOrderGetsItsCustomersRunningTotal(@TempDir Path lake) throws Exception {
        List<Customer> customers = List.of(new Customer(0, "Åsa"), new Customer(1, null), new Customer(2, "Cy"));
        List<Order> orders = new ArrayList<>();
        List<Total> expected = new ArrayList<>();
        long[] cents = new long[customers.size()];
        Random random = new Random(1);
        // Enough for several batches each way.
        for (long id = 0; id < 150_000; id++) {
            int customer = random.nextInt(customers.size() + 1);
            int amount = random.nextInt(-100, 10_000);
            orders.add(new Order(id, customer, BigDecimal.valueOf(amount, 2)));
            if (amount > 0 && customer < customers.size()) {
                cents[customer] += amount;
                expected.add(new Total(
                        id,
                        customers.get(customer).name(),
                        BigDecimal.valueOf(amount, 2),
                        BigDecimal.valueOf(cents[customer], 2)));
            }
        }
        DeltaTable.at(lake + "/orders").append(orders);
        DeltaTable.at(lake + "/customers").append(customers);

        DuckDbJoin.main(new String[] {lake.toString()});

        try (Stream<Total> totals = DeltaTable.open(lake + "/totals").snapshot().scan().stream(Total.class)) {
            assertThat(totals.sorted(Comparator.comparingLong(Total::id)).toList())
                    .isEqualTo(expected);
        }
    }
}
