package dev.silt.cli;

import dev.silt.columnar.expression.SqlText;
import dev.silt.table.DeltaTable;
import dev.silt.table.MergeBuilder;
import dev.silt.table.schema.SchemaRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs an upsert: a MERGE that updates all columns of matched rows and inserts the others. */
@Command(name = "silt merge", description = "Updates the rows whose keys are in the input, and inserts the others.")
final class MergeCommand extends ChangeCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files, folders, globs, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--on",
            order = 1,
            required = true,
            paramLabel = "A,B",
            description = "The key columns, or conditions on the table t and the input s.")
    String keys = "";

    @Mixin
    UpsertOptions upsert = new UpsertOptions();

    @Option(names = "--merge-schema", order = 4, description = "Add the input's new columns to the table.")
    boolean mergeSchema;

    @Option(
            names = "--missing-keys-are-null",
            order = 4,
            description = "Store null where a JSON object leaves out a key that others have.")
    boolean missingKeysAreNull;

    @Mixin
    MaskOption masks = new MaskOption();

    @Mixin
    InputOptions inputOptions = new InputOptions();

    @Override
    MergeBuilder change(DeltaTable table, Terminal terminal, Progress progress) {
        MergeBuilder merge = table.merge(inputOptions.input(files, terminal, progress))
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll();
        CommaList.split(keys).forEach(key -> merge.on(quotedIfColumn(key, table)));
        if (upsert.sequenceBy != null) {
            merge.sequenceBy(Stream.of(upsert.sequenceBy)
                    .map(column -> quotedIfColumn(column, table))
                    .toArray(String[]::new));
        }
        if (upsert.deleteWhen != null) {
            merge.deleteWhen(upsert.deleteWhen);
        }
        masks.applyTo(merge::mask);
        if (missingKeysAreNull) {
            merge.missingKeysAreNull();
        }
        return mergeSchema ? merge.mergeSchema() : merge;
    }

    /**
     * Quotes {@code text} if it is a column's name, so that names with spaces need no backticks, which a shell would
     * execute.
     */
    private static String quotedIfColumn(String text, DeltaTable table) {
        return SchemaRules.indexOf(table.snapshot().schema(), text) < 0 ? text : SqlText.name(text);
    }
}
