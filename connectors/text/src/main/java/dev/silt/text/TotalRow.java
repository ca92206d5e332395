package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Refuses a CSV file whose last row holds the sums of the rows above, since the table would count each of them twice. */
final class TotalRow {
    static final String ADVICE =
            "which would count every row twice. Remove it, or keep it as data with keepTotalRow(true)";

    /**
     * The score at which a match is unlikely to be chance. A column scores a point per summed value and per digit of
     * the sum.
     */
    private static final int BEYOND_CHANCE = 10;

    /** With fewer values above it, only a row's label shows it to be a total: 1, 2, 3 is data. */
    private static final int FEWEST_VALUES = 3;

    private static final int KEPT_VALUES = 16;
    private static final double ROUNDING = 1e-9;
    private static final double FLOAT_ROUNDING = 1e-6;

    /**
     * The relative tolerance for a row labelled as a total. Spreadsheets export rounded values, so their sum may
     * differ.
     */
    private static final double DISPLAYED = 1e-3;

    final SourceFile file;
    private final double[] sums;

    /** The first values of each column that are not zero, and how many there are. */
    private final double[][] firstValues;

    private final int[] firstCounts;
    private @Nullable Batch last;

    TotalRow(SourceFile file, int columns) {
        this.file = file;
        sums = new double[columns];
        firstValues = new double[columns][KEPT_VALUES];
        firstCounts = new int[columns];
    }

    static boolean isCheckedIn(SourceFile file) {
        return file.syntax() instanceof CsvSyntax && !file.options.keepTotalRow();
    }

    static boolean isLabel(String text) {
        return InferredColumn.key(text)
                .matches("(grand |sub-?)?(totals?|sum|summe|gesamt(summe|ergebnis)?|totale|totaal|somme|suma|soma|summa"
                        + "|total g[eé]n[eé]ral|razem|toplam|итого|всего|合計|合计|總計|总计|합계):?");
    }

    /** The sum of each column of numbers, and 0 for the others. */
    static double[] sums(Batch batch) {
        double[] sums = new double[batch.columns().size()];
        for (int i = 0; i < sums.length; i++) {
            Vector column = batch.column(i);
            if (column.isConstant()) {
                sums[i] = isNumeric(column) ? number(column, 0) * column.size() : 0;
            } else if (column instanceof LongVector numbers && isNumeric(column)) {
                sums[i] = sum(numbers.values(), column.size(), column.kind().isFloating());
            } else if (column.kind() == Kind.WIDE_DECIMAL) {
                for (int row = 0; row < column.size(); row++) {
                    sums[i] += number(column, row);
                }
            }
        }
        return sums;
    }

    /** Adds the file's next batch, with its {@link #sums}. */
    void add(Batch batch, double[] batchSums) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += batchSums[i];
            if (batchSums[i] != 0 && firstCounts[i] < KEPT_VALUES) {
                keepFirstValues(batch.column(i), i);
            }
        }
        last = batch.size() > 0 ? batch : last;
    }

    /** Throws {@link BadRowException} if the last row that was added is a total. */
    void check() {
        if (last == null) {
            return;
        }
        int row = last.size() - 1;
        boolean labelled = hasLabel(last, row);
        int points = 0;
        int mostValues = 0;
        for (int i = 0; i < sums.length; i++) {
            double total = isNumeric(last.column(i)) ? number(last.column(i), row) : 0;
            double rounding = labelled ? DISPLAYED : last.column(i).kind() == Kind.FLOAT ? FLOAT_ROUNDING : ROUNDING;
            double tolerance = Math.abs(total) * rounding;
            if (total != 0 && Double.isFinite(total) && Math.abs(sums[i] - 2 * total) <= tolerance) {
                // The total itself is the last of the kept values, unless there are more than KEPT_VALUES.
                int values = firstCounts[i] - 1;
                mostValues = Math.max(mostValues, values);
                points += values < FEWEST_VALUES ? 0 : digits(total) + (exceeds(total, i, values) ? values : 0);
            }
        }
        if (points >= BEYOND_CHANCE || (mostValues > 0 && labelled)) {
            throw new BadRowException(last.describe(row), null, "the row holds the totals of those above, " + ADVICE);
        }
    }

    private void keepFirstValues(Vector column, int index) {
        for (int row = 0; row < column.size() && firstCounts[index] < KEPT_VALUES; row++) {
            double value = number(column, row);
            if (value != 0) {
                firstValues[index][firstCounts[index]++] = value;
            }
        }
    }

    /**
     * Whether the total is larger in magnitude than each value. If not, as with mixed signs, a match may well be
     * chance.
     */
    private boolean exceeds(double total, int column, int values) {
        return Arrays.stream(firstValues[column], 0, values).allMatch(value -> Math.abs(value) < Math.abs(total));
    }

    private static int digits(double value) {
        return new BigDecimal(value, MathContext.DECIMAL32).stripTrailingZeros().precision();
    }

    private static boolean hasLabel(Batch batch, int row) {
        return batch.columns().stream().anyMatch(column -> column.get(row) instanceof String text && isLabel(text));
    }

    private static boolean isNumeric(Vector column) {
        return switch (column.kind()) {
            case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL -> true;
            default -> false;
        };
    }

    /** A decimal is taken without its scale. Null and NaN count as 0. */
    private static double number(Vector column, int row) {
        if (column.isNull(row)) {
            return 0;
        }
        if (column instanceof BytesVector wide) {
            return new BigInteger(wide.data(), wide.start(row), wide.end(row) - wide.start(row)).doubleValue();
        }
        long value = ((LongVector) column).getLong(row);
        return column.kind().isFloating() ? orZero(value) : (double) value;
    }

    private static double orZero(long doubleBits) {
        double value = Double.longBitsToDouble(doubleBits);
        return Double.isNaN(value) ? 0 : value;
    }

    /** Sums all rows without checking for nulls, since {@link Conversion} stores 0 for a null. */
    private static double sum(long[] values, int size, boolean floating) {
        double sum = 0;
        for (int from = 0; from < size; from += BulkValueParser.BLOCK) {
            int to = Math.min(size, from + BulkValueParser.BLOCK);
            sum += floating ? sumOfDoubles(values, from, to) : sumOfWholes(values, from, to);
        }
        return sum;
    }

    private static double sumOfDoubles(long[] values, int from, int to) {
        double sum = 0;
        for (int i = from; i < to; i++) {
            sum += orZero(values[i]);
        }
        return sum;
    }

    private static double sumOfWholes(long[] values, int from, int to) {
        double sum = 0;
        for (int i = from; i < to; i++) {
            sum += (double) values[i];
        }
        return sum;
    }
}
