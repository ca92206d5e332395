package dev.silt.peer.spark;

/** Creates a table of two rows and says so. */
public final class SparkFirstCommit {
    private SparkFirstCommit() {}

    public static void main(String[] arguments) {
        SparkWorker.writer(Sessions.start().sql("FROM VALUES (1L, 'one'), (2L, 'two') AS t(id, name) SELECT *"))
                .save(arguments[0]);
        System.out.println("committed");
        System.exit(0);
    }
}
