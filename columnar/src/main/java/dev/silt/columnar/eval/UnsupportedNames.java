package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.vector.Kind;
import java.util.Locale;

/** The errors for functions and special columns that Spark has and Silt lacks. */
final class UnsupportedNames {
    private UnsupportedNames() {}

    /** The error for a call of a function that Silt does not have. */
    static SiltException function(String name) {
        String instead = switch (name) {
            case "format_string", "printf" -> "Use concat, with lpad or date_format.";
            case "to_char", "to_varchar", "format_number" ->
                "Use date_format for times, and CAST or round for numbers.";
            case "to_number", "try_to_number" -> "Use CAST or TRY_CAST, after replace.";
            case "decode", "elt", "nullifzero", "zeroifnull" -> "Use CASE, nullif or coalesce.";

            case "rand", "random", "randn", "monotonically_increasing_id" ->
                "Use uuid() for a key, and derive a sample with hash or xxhash64.";
            case "shiftleft", "shiftright" -> "Multiply or divide by a power of two.";
            case "convert_timezone" -> "Use from_utc_timestamp and to_utc_timestamp.";
            case "make_timestamp", "make_timestamp_ntz" -> "Use make_date with timestampadd, or to_timestamp.";
            case "make_interval", "make_dt_interval", "make_ym_interval" -> "Use timestampadd or a constant INTERVAL.";

            case "typeof" -> "Use DESCRIBE.";
            default -> "See docs/read/expressions.md for those that it has, or compute the value with Spark or DuckDB.";
        };
        return new InvalidCallException("Silt has no function \"" + name + "\". " + instead);
    }

    /** Throws for overloads that Spark has and Silt lacks, such as {@code ceil} with a scale. */
    static void refuseOverload(Arguments call) {
        Kind first = call.size() == 0 ? null : call.get(0).kind;
        String problem = switch (call.name()) {
            case "ceil", "ceiling", "floor" ->
                call.size() == 2 ? "with a scale. Multiply by a power of ten first, and divide afterwards." : null;
            case "months_between" -> call.size() == 3 ? "with a third argument. Its result has 8 decimals." : null;
            case "concat", "reverse" -> first == Kind.ARRAY ? "of arrays. Build the array with array(...)." : null;
            case "lpad", "rpad" -> first == Kind.BINARY ? "of a BINARY. Pad its hex, and unhex the result." : null;

            case "uuid" -> call.size() > 0 ? "with a seed. Derive repeatable keys with md5." : null;
            case "try_add", "try_subtract" ->
                first != null && Cast.isTemporal(first) ? "of dates and times. Use + or -." : null;
            default -> null;
        };
        if (problem != null) {
            throw new UnsupportedFeatureException("Silt does not run " + call.name() + " " + problem);
        }
    }

    /** Throws if an unresolved column name is one that Spark treats specially, such as {@code _metadata}. */
    static void refuseColumn(String name) {
        String problem = switch (name.toLowerCase(Locale.ROOT)) {
            case "default" ->
                "DEFAULT inside an expression. It can only be the whole value of a column in an INSERT, UPDATE or MERGE.";
            case "_metadata" -> "the _metadata column. silt inspect shows a table's files.";
            case "current_user", "session_user" -> name + ". Pass the name as a value.";
            case "current_time" -> name + ". Use date_format(now(), 'HH:mm:ss').";
            default -> null;
        };
        if (problem != null) {
            throw new UnsupportedFeatureException("Silt does not run " + problem);
        }
    }
}
