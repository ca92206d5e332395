package dev.silt.zorder.simulation;

/** A row of the simulated table. No two have one id. */
public record Row(long id, String part, long amount) {
    Row plus(long more) {
        return new Row(id, part, amount + more);
    }
}
