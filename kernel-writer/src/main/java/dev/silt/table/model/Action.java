package dev.silt.table.model;

import java.io.Serializable;

/** One line of a commit, or one row of a checkpoint. */
public sealed interface Action extends Serializable
        permits DataFile,
                RemovedFile,
                ChangeFile,
                TableMetadata,
                TableProtocol,
                DomainMetadata,
                AppTransaction,
                CommitInfo {}
