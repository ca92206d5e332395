package dev.silt.table.commit;

import dev.silt.table.commit.ConflictException.Kind;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProperties;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.IdentityColumns;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Whether a commit that was planned on {@code base} still holds on top of {@code latest}. Each rule is named for what
 * the other writer did, and is a row of the table in docs/reference/guarantees.md. None reads a data file.
 */
record ConflictRules(Commit commit, TableState base, TableState latest, ConcurrentCommits winners, String location) {

    /** Throws a {@link ConflictException} for the first rule that is broken. */
    void check() {
        if (replacedTheTable()) {
            throw ConflictException.ofReplacement(location);
        }
        for (String id : commit.applications.keySet()) {
            if (movedTheApplication(id)) {
                throw conflict(Kind.APPLICATION, "it moved the application \"" + id + "\"");
            }
        }
        if (mayHaveTakenTheCommitsIds()) {
            throw conflict(Kind.METADATA, "it set back or first used the high-water mark of an identity column");
        }
        if (latest == base) {
            return;
        }
        checkProtocolAndDomains();
        if (changedTheMetadata()) {
            checkMetadata();
        }
        if (!commit.isBlindAppend()) {
            checkFiles();
        } else if (mayHaveAddedRowsThatDoNotFitTheNewSchema()) {
            throw conflict(Kind.FILES_ADDED, "it may have added rows that do not fit the new schema");
        }
    }

    /** The metadata that the commit must still write, or null if the latest version has all that it needs. */
    @Nullable
    TableMetadata metadataToWrite() {
        return commitChangesMetadata() && isSame(latest.metadata(), base.metadata()) ? commit.metadata : null;
    }

    private void checkProtocolAndDomains() {
        for (String feature : commit.features()) {
            if (droppedTheFeature(feature)) {
                throw conflict(Kind.METADATA, "it dropped the table feature " + feature);
            }
        }
        if (changedTheProtocolOrPropertiesUnderADropOfAFeature()) {
            throw conflict(Kind.METADATA, "it changed the protocol or properties");
        }
        if (turnedOffDeletionVectorsThatTheCommitWrites()) {
            throw conflict(Kind.METADATA, "it turned deletion vectors off");
        }
        for (String domain : commit.domains.keySet()) {
            if (changedTheDomain(domain)) {
                throw conflict(Kind.METADATA, "it changed the domain " + domain);
            }
        }
    }

    private void checkMetadata() {
        if (changedColumnsOrPartitionsSoThatTheFilesDoNotFit() || changedTheSchemaOfRowsThatWereRead()) {
            throw conflict(Kind.METADATA, "it changed the schema or partitioning");
        }
        if (addedAConstraint()) {
            throw conflict(Kind.METADATA, "it added a constraint");
        }
        if (switchedTheChangeFeedOrRowTrackingUnderChangedRows()) {
            throw conflict(Kind.METADATA, "it turned the change data feed or row tracking on or off");
        }
        if (madeAnotherChangeOfMetadataThanTheCommit()) {
            throw conflict(Kind.METADATA, "it changed the schema, partitioning or properties");
        }
    }

    private void checkFiles() {
        if (cleanedTheBaseOutOfTheLog()) {
            throw conflict(
                    Kind.LOG_CLEANED, "version " + base.version() + ", which this operation read, has left the log");
        }
        String removal = winners.removalOfAFileReliedOn();
        if (removal != null) {
            throw conflict(Kind.FILES_REMOVED, removal);
        }
        if (winners.addedRowsThatMatch()) {
            throw conflict(
                    Kind.FILES_ADDED,
                    "rows added after version " + base.version() + " may match what this operation read");
        }
    }

    private boolean replacedTheTable() {
        return !latest.metadata().id().equals(base.metadata().id());
    }

    private boolean movedTheApplication(String id) {
        Commit.Application wanted = Objects.requireNonNull(commit.applications.get(id));
        Long expected = wanted.expected();
        return wanted.compares()
                ? !latest.appVersion(id).equals(expected == null ? OptionalLong.empty() : OptionalLong.of(expected))
                : latest.hasReached(id, wanted.version());
    }

    private boolean mayHaveTakenTheCommitsIds() {
        for (Predicate<TableMetadata> areOwn : commit.idsAreOwn) {
            if (!areOwn.test(latest.metadata())) {
                return true;
            }
        }
        return false;
    }

    /** This is a conflict because the commit would add the dropped feature back to the protocol. */
    private boolean droppedTheFeature(String feature) {
        return base.protocol().writerFeatures().contains(feature)
                && !latest.protocol().writerFeatures().contains(feature);
    }

    private boolean changedTheProtocolOrPropertiesUnderADropOfAFeature() {
        return commit.droppedFeature != null
                && !(latest.protocol().equals(base.protocol()) && isSame(latest.metadata(), base.metadata()));
    }

    private boolean turnedOffDeletionVectorsThatTheCommitWrites() {
        return base.metadata().properties().deletionVectors()
                && !latest.metadata().properties().deletionVectors()
                && commit.features().contains("deletionVectors");
    }

    private boolean changedTheDomain(String domain) {
        return !Objects.equals(base.domains().get(domain), latest.domains().get(domain));
    }

    /** A concurrent commit that made exactly the change that this commit wants is not a conflict. */
    private boolean changedTheMetadata() {
        return !isSame(latest.metadata(), base.metadata()) && !isSame(latest.metadata(), commit.wantedMetadata());
    }

    private boolean changedColumnsOrPartitionsSoThatTheFilesDoNotFit() {
        return !SchemaFit.fitsColumns(commit.wantedMetadata(), latest.metadata());
    }

    /** Rows that were copied under the old schema would lose a new column. */
    private boolean changedTheSchemaOfRowsThatWereRead() {
        return !commit.isBlindAppend() && !IdentityColumns.sameSchemaApartFromMarks(latest.metadata(), base.metadata());
    }

    private boolean addedAConstraint() {
        return !SchemaFit.meetsConstraints(commit.wantedMetadata(), latest.metadata());
    }

    private boolean switchedTheChangeFeedOrRowTrackingUnderChangedRows() {
        TableProperties before = base.metadata().properties();
        TableProperties after = latest.metadata().properties();
        return !commit.isBlindAppend()
                && commit.dataChange
                && (before.changeDataFeed() != after.changeDataFeed() || before.rowTracking() != after.rowTracking());
    }

    /**
     * An append that only adds columns is exempt: its files fit the winner's schema, so it need not change the schema.
     */
    private boolean madeAnotherChangeOfMetadataThanTheCommit() {
        return commitChangesMetadata()
                && !(commit.isBlindAppend() && !commit.adds.isEmpty() && commitOnlyAddsColumns());
    }

    private boolean mayHaveAddedRowsThatDoNotFitTheNewSchema() {
        return metadataToWrite() != null
                && latest.version() != base.version()
                && !SchemaFit.fits(base.metadata(), commit.wantedMetadata());
    }

    /** If log clean-up has removed the base version, the commits since then cannot be checked. */
    private boolean cleanedTheBaseOutOfTheLog() {
        return !winners.readUpTo(latest) || !base.isInLog();
    }

    private boolean commitChangesMetadata() {
        return !isSame(commit.wantedMetadata(), base.metadata());
    }

    private boolean commitOnlyAddsColumns() {
        TableMetadata wanted = commit.wantedMetadata();
        return wanted.withProperty(ColumnMapping.MAX_ID, null)
                        .configuration()
                        .equals(base.metadata()
                                .withProperty(ColumnMapping.MAX_ID, null)
                                .configuration())
                && SchemaFit.fits(base.metadata(), wanted);
    }

    /** Compares metadata while ignoring identity high-water marks, so that reserving ids is not a change. */
    private static boolean isSame(TableMetadata one, TableMetadata other) {
        return IdentityColumns.sameApartFromMarks(one, other);
    }

    private ConflictException conflict(Kind kind, String what) {
        return new ConflictException(kind, location, what, latest);
    }
}
