package dev.silt.columnar.sort;

/**
 * Some rows of a {@link RowStore}, in the order in which they are wanted.
 *
 * @param rows their numbers
 * @param packed their places in the packed columns, which differ from the numbers after a {@link Regrouping}
 */
record Selection(int[] rows, int[] packed) {
    static Selection of(int[] rows) {
        return new Selection(rows, rows);
    }

    int size() {
        return rows.length;
    }
}
