package dev.silt.table.sql;

import dev.silt.columnar.compute.Days;
import dev.silt.columnar.expression.Interval;
import dev.silt.table.sql.ExpressionGrammarParser.IntervalContext;
import dev.silt.table.sql.ExpressionGrammarParser.IntervalPartContext;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Reads {@code INTERVAL 1 DAY 2 HOURS}, {@code INTERVAL '1 day'} and {@code INTERVAL '1 02:30' DAY TO MINUTE}. */
final class Intervals {
    private static final List<String> FIELDS = List.of("year", "month", "day", "hour", "minute", "second");

    private int months;
    private long micros;
    private boolean timed;

    private Intervals() {}

    static Interval read(IntervalContext context) {
        Intervals sum = new Intervals();
        try {
            for (IntervalPartContext part : context.intervalPart()) {
                sum.add(
                        (part.minus == null ? "" : "-") + part.NUMBER().getText(),
                        part.WORD().getText());
            }
            if (context.STRING() != null) {
                String text = Literals.string(context.STRING().getSymbol()).trim();
                if (context.TO() != null) {
                    sum.addFields(
                            text,
                            unit(context.WORD(0).getText()),
                            unit(context.WORD(1).getText()));
                } else {
                    sum.addPairs(
                            context.WORD().isEmpty()
                                    ? text
                                    : text + " " + context.WORD(0).getText());
                }
            }
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw SqlErrors.at(
                    context.getStart(), "this is not an interval, such as INTERVAL 3 DAYS, or it is too long");
        }
        return new Interval(sum.months, sum.micros, sum.timed);
    }

    private void addPairs(String text) {
        String[] words = text.split("\\s+", -1);
        require(words.length % 2 == 0);
        for (int i = 0; i < words.length; i += 2) {
            add(words[i], words[i + 1]);
        }
    }

    private void addFields(String text, String firstUnit, String lastUnit) {
        String sign = text.startsWith("-") ? "-" : "";
        String[] amounts = text.substring(sign.length()).split("[- :]", -1);
        int first = FIELDS.indexOf(firstUnit);
        require(first >= 0 && first + amounts.length - 1 == FIELDS.indexOf(lastUnit));
        for (int i = 0; i < amounts.length; i++) {
            add(sign + amounts[i], FIELDS.get(first + i));
        }
    }

    private void add(String number, String unitName) {
        String unit = unit(unitName);
        require(number.matches(unit.equals("second") ? "[+-]?\\d{1,19}(\\.\\d{0,9})?" : "[+-]?\\d{1,19}"));
        BigDecimal amount = new BigDecimal(number);
        if (unit.equals("year") || unit.equals("month")) {
            months = Math.addExact(months, Math.multiplyExact(amount.intValueExact(), unit.equals("year") ? 12 : 1));
            return;
        }
        long length = switch (unit) {
            case "week" -> 7 * Days.MICROS_PER_DAY;
            case "day" -> Days.MICROS_PER_DAY;
            case "hour" -> Days.MICROS_PER_HOUR;
            case "minute" -> Days.MICROS_PER_MINUTE;
            case "second" -> Days.MICROS_PER_SECOND;
            case "millisecond" -> 1000;
            case "microsecond" -> 1;
            default -> throw new IllegalArgumentException(unit);
        };
        micros = Math.addExact(
                micros,
                amount.multiply(BigDecimal.valueOf(length)).toBigInteger().longValueExact());
        timed |= length < Days.MICROS_PER_DAY;
    }

    private static String unit(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("s$", "");
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException();
        }
    }
}
