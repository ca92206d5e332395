package dev.silt.bench.shape;

import dev.silt.columnar.vector.StructBuilder;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Request logs of a web shop: mostly text, much of it unique, and many nulls. */
final class Logs extends Generator {
    private static final StructType SCHEMA = new StructType()
            .add("ts", TimestampType.TIMESTAMP)
            .add("dt", DateType.DATE)
            .add("level", StringType.STRING)
            .add("service", StringType.STRING)
            .add("host", StringType.STRING)
            .add("request_id", StringType.STRING)
            .add("user_id", LongType.LONG)
            .add("url", StringType.STRING)
            .add("http_status", IntegerType.INTEGER)
            .add("duration_ms", DoubleType.DOUBLE)
            .add("message", StringType.STRING)
            .add("stack_trace", StringType.STRING)
            .add("attributes", new MapType(StringType.STRING, StringType.STRING, true))
            .add("tags", new ArrayType(StringType.STRING, true));
    private static final List<String> LEVELS = List.of("INFO", "DEBUG", "WARN", "ERROR");
    private static final List<String> ATTRIBUTES = List.of("zone", "version", "client", "tenant", "cache", "session");
    private static final int[] STATUSES = {200, 200, 200, 204, 304, 302, 404, 401, 500, 503};

    private final List<String> words = Words.make(random, 5000);
    private final List<String> services = words.subList(100, 140);
    private final List<List<String>> templates = new ArrayList<>();

    Logs(long rows) {
        super(SCHEMA, rows);
        for (int i = 0; i < 400; i++) {
            templates.add(Stream.generate(() -> phrase(random.nextInt(2, 9)))
                    .limit(random.nextInt(2, 8))
                    .toList());
        }
    }

    @Override
    void appendRow(long row, StructBuilder fields) {
        long millis = millis(row);
        String service = skewed(services);
        longs(fields, 0).append(millis * 1000 + random.nextInt(1000));
        longs(fields, 1).append(millis / MILLIS_PER_DAY);
        strings(fields, 2).append(skewed(LEVELS));
        strings(fields, 3).append(service);
        strings(fields, 4).append(service + "-" + random.nextInt(24) + ".prod.example.com");
        strings(fields, 5).append(new UUID(random.nextLong(), random.nextLong()).toString());
        fields.field(6).appendObject(percent(55) ? null : 1_000_000L + skewed(2_000_000));
        boolean request = percent(70);
        fields.field(7).appendObject(request ? url(service) : null);
        fields.field(8).appendObject(request ? STATUSES[skewed(STATUSES.length)] : null);
        fields.field(9).appendObject(request ? Math.rint(Math.exp(10 + random.nextGaussian())) / 1000 : null);
        strings(fields, 10).append(message());
        fields.field(11).appendObject(percent(2) ? stackTrace() : null);
        fields.field(12).appendObject(percent(20) ? null : attributes());
        fields.field(13).appendObject(percent(40) ? null : tags());
    }

    private String phrase(int length) {
        return Stream.generate(() -> skewed(words)).limit(length).collect(Collectors.joining(" "));
    }

    private String url(String service) {
        String path =
                "https://shop.example.com/api/v2/" + service + "/" + words.get(skewed(200)) + "/" + skewed(500_000);
        return percent(40) ? path + "?q=" + skewed(words) + "&page=" + skewed(50) : path;
    }

    private String message() {
        StringBuilder message = new StringBuilder();
        for (String phrase : templates.get(skewed(templates.size()))) {
            message.append(phrase).append('=');
            message.append(phrase.length() % 2 == 0 ? skewed(words) : Integer.toString(skewed(100_000)));
            message.append(' ');
        }
        return message.toString();
    }

    private String stackTrace() {
        StringBuilder trace = new StringBuilder("java.lang.IllegalStateException: ").append(phrase(5));
        int first = skewed(300);
        for (int frame = first; frame < first + 12 + first % 20; frame++) {
            String type = words.get(frame);
            trace.append("\n\tat com.example.shop.").append(type).append('.').append(words.get(frame + 1000));
            trace.append('(')
                    .append(type)
                    .append(".java:")
                    .append(frame * 7 % 400)
                    .append(')');
        }
        return trace.toString();
    }

    private Map<String, String> attributes() {
        Map<String, String> attributes = new LinkedHashMap<>();
        int values = 4;
        for (String key : ATTRIBUTES) {
            if (percent(50)) {
                attributes.put(key, key.charAt(0) + Integer.toHexString(skewed(values)));
            }
            values *= 8;
        }
        return attributes;
    }

    private List<String> tags() {
        List<String> tags = new ArrayList<>();
        for (int count = random.nextInt(5); count > 0; count--) {
            tags.add(words.get(skewed(60)));
        }
        return tags;
    }
}
