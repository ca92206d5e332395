package dev.silt.interop.unity;

import dev.silt.table.DeltaTable;

/** Appends one row after another to a table until it is killed, and prints the id of each that is acknowledged. */
final class UnityWriter {
    private UnityWriter() {}

    /** Takes the server's URL, the table's name and the first id. */
    public static void main(String[] arguments) {
        DeltaTable table = DeltaTable.open(arguments[1], UnityCases.through(arguments[0]));
        for (long id = Long.parseLong(arguments[2]); !System.out.checkError(); id++) {
            table.append(UnityCases.row(id));
            System.out.println(id);
        }
    }
}
