package dev.silt.table.sql;

import dev.silt.columnar.UnsupportedFeatureException;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/**
 * Spark's aggregate and generator functions that Silt does not support. They are refused while parsing. Otherwise they
 * would be planned as scalar functions, and the error would blame something else, such as a column that is not in GROUP
 * BY.
 */
final class UnsupportedFunctions {
    private static final Set<String> AGGREGATES = Set.of("""
            approx_count_distinct approx_percentile approx_top_k array_agg bit_and bit_or bit_xor bitmap_and_agg
            bitmap_construct_agg bitmap_or_agg collect_list collect_set corr count_min_sketch covar_pop covar_samp
            histogram_numeric hll_sketch_agg hll_union_agg kurtosis listagg median mode percentile percentile_approx
            percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx
            regr_sxy regr_syy schema_of_variant_agg skewness string_agg theta_intersection_agg theta_sketch_agg
            theta_union_agg try_avg try_sum""".split("\\s"));
    private static final Set<String> GENERATORS =
            Set.of("inline", "inline_outer", "json_tuple", "posexplode", "posexplode_outer", "stack");

    private UnsupportedFunctions() {}

    /** Throws {@link UnsupportedFeatureException} if the function is one of these. */
    static void refuse(String function, Token place) {
        String name = function.toLowerCase(Locale.ROOT);
        if (AGGREGATES.contains(name)) {
            String instead = switch (name) {
                case "approx_count_distinct" -> "Use count(DISTINCT x).";
                case "try_avg", "try_sum" -> "Use avg or sum, which fail on an overflow.";
                default -> UnsupportedSyntax.QUERY_ENGINE;
            };
            throw SqlErrors.lacking(place, "the aggregate " + name, instead);
        }
        if (GENERATORS.contains(name)) {
            throw SqlErrors.lacking(place, name + ", which makes several rows of one", UnsupportedSyntax.QUERY_ENGINE);
        }
        switch (name) {
            case "explode", "explode_outer" ->
                throw SqlErrors.lacking(
                        place, name + " inside an expression", "Make it a whole item of a select list.");
            case "rollup", "cube", "grouping", "grouping_id" ->
                throw SqlErrors.lacking(place, name.toUpperCase(Locale.ROOT), UnsupportedSyntax.SUBTOTALS);
            case "window", "session_window" ->
                throw SqlErrors.lacking(
                        place, "time windows", "Group by an expression such as date_trunc('hour', ts).");
            case "values" -> throw SqlErrors.lacking(place, "subqueries inside expressions", "List the values alone.");
            default -> {}
        }
    }
}
