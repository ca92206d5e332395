package dev.silt.services;

/** What a {@link FaultyProxy} does with a request. */
public enum Fault {
    NONE,
    /** The store carries out the request, and the connection closes with no reply. */
    DROP_REPLY,
    /** The store carries out the request, and the client gets half of the reply's body. */
    CUT_BODY,
    /** The store carries out the request, and the connection falls silent half way through the reply's body. */
    STALL_BODY,
    /** The store carries out the request, and the client is told 500. */
    FAIL_AFTERWARDS,
    /** Nothing more is read, and nothing is answered. */
    STALL,
    /** A put is answered as a success where its key was taken, as by a store that ignores the condition. */
    IGNORE_CONDITION,
    /** S3's 409 for puts that meet. Like those that follow, it is answered without the store. */
    CONFLICT,
    /** 500. */
    INTERNAL_ERROR,
    /** Throttling: 503, or 429 from GCS. */
    SLOW_DOWN,
    /** 403. */
    DENY,
    /** What the store says of credentials that have expired. */
    EXPIRED,
    /** S3's 301, for a bucket in eu-north-1. */
    OTHER_REGION
}
