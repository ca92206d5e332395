package dev.silt.columnar.eval;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import java.util.Locale;

/** The errors for functions and special columns that Spark has and Silt lacks. */
final class LackingNames {
    private LackingNames() {}

    /** The error for a call of a function that Silt does not have. */
    static SiltException function(String name) {
        String instead = switch (name) {
            case "format_string", "printf" -> "Use concat, with lpad or date_format.";
            case "to_char", "to_varchar", "format_number" ->
                "Use date_format for times, and CAST or round for numbers.";
            case "to_number", "try_to_number" -> "Use CAST or TRY_CAST, after replace.";
            case "decode", "elt", "nullifzero", "zeroifnull" -> "Use CASE, nullif or coalesce.";
            case "position" -> "Use locate or instr.";
            case "xxhash64" -> "Use hash, md5 or sha2.";
            case "uuid", "rand", "random", "randn", "monotonically_increasing_id" ->
                "Every function gives the same result each time. Derive a key or a sample with md5 or hash.";
            case "shiftleft", "shiftright" -> "Multiply or divide by a power of two.";
            case "convert_timezone" -> "Use from_utc_timestamp and to_utc_timestamp.";
            case "make_timestamp", "make_timestamp_ntz" -> "Use make_date with timestampadd, or to_timestamp.";
            case "make_interval", "make_dt_interval", "make_ym_interval" -> "Use timestampadd or a constant INTERVAL.";
            case "from_json", "get_json_object", "parse_json" -> "Read the JSON from a file, as in json.`path`.";
            case "typeof" -> "Use DESCRIBE.";
            default -> "See docs/expressions.md for those that it has, or compute the value with Spark or DuckDB.";
        };
        return new SiltException("Silt has no function \"" + name + "\". " + instead);
    }

    /** Throws if a name that is no column has a meaning of its own in Spark. */
    static void refuseColumn(String name) {
        String problem = switch (name.toLowerCase(Locale.ROOT)) {
            case "default" -> "DEFAULT values. Give the value, or leave the column out to have null.";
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
