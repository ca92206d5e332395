package dev.silt.table.storage.object;

import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import dev.silt.columnar.StorageException;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.credentials.StorageCredentials;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One table's short-lived credentials, which are fetched again before they expire. Safe for many threads. */
public final class RenewedCredentials<C extends StorageCredentials> {
    private static final Duration MARGIN = Duration.ofMinutes(5);

    private record Lease<C>(C credentials, Instant renewal, Instant end) {}

    private final CredentialSource source;
    private final String location;
    private final Class<C> type;
    private final InstantSource clock;
    private volatile @Nullable Lease<C> lease;

    RenewedCredentials(CredentialSource source, String location, Class<C> type, InstantSource clock) {
        this.source = source;
        this.location = location;
        this.type = type;
        this.clock = clock;
    }

    /** Credentials of the type that a store takes, or null if there is no source. Nothing is fetched yet. */
    public static <C extends StorageCredentials> @Nullable RenewedCredentials<C> of(
            @Nullable CredentialSource source, String location, Class<C> type) {
        return source == null ? null : new RenewedCredentials<>(source, location, type, InstantSource.system());
    }

    /** What to sign a request with. {@link ObjectStorage} has renewed them just before each call to its client. */
    public C current() {
        return Objects.requireNonNull(lease).credentials();
    }

    /** Fetches new credentials if that is due, and returns those now in use. */
    C renewIfDue() throws ServiceFailure {
        Lease<C> held = lease;
        return held != null && clock.instant().isBefore(held.renewal()) ? held.credentials() : renew(held);
    }

    /**
     * Expires the credentials that the store denied, so that the next request fetches new ones. It does nothing if they
     * have been replaced already.
     */
    synchronized void denied(StorageCredentials used) {
        if (current().equals(used)) {
            lease = new Lease<>(current(), Instant.MIN, Instant.MIN);
        }
    }

    @SuppressWarnings(
            "ReferenceEquality") // A lease that another thread fetched meanwhile is fresh, even if it is equal.
    private synchronized C renew(@Nullable Lease<C> stale) throws ServiceFailure {
        Lease<C> held = lease;
        if (held != null && held != stale && clock.instant().isBefore(held.end())) {
            return held.credentials();
        }
        C credentials;
        try {
            credentials = fetch();
        } catch (ServiceFailure e) {
            if (held == null || !clock.instant().isBefore(held.end())) {
                throw e;
            }
            LoggerFactory.getLogger(RenewedCredentials.class)
                    .warn("Could not renew the credentials for {} yet: {}.", location, e.getMessage());
            credentials = held.credentials();
        }
        Instant expiry = credentials.expiry();
        Duration half = Duration.between(clock.instant(), expiry).dividedBy(2);
        lease = new Lease<>(credentials, expiry.minus(half.compareTo(MARGIN) < 0 ? half.abs() : MARGIN), expiry);
        return credentials;
    }

    private C fetch() throws ServiceFailure {
        StorageCredentials fetched;
        try {
            fetched = source.fetch(location);
        } catch (CancellationException e) {
            throw e;
        } catch (RuntimeException e) {
            Kind kind = e instanceof StorageException failure && failure.isRetryable() ? Kind.OUTAGE : Kind.REFUSED;
            throw new ServiceFailure(kind, "the source of credentials failed (" + e + ")", e);
        }
        if (!type.isInstance(fetched)) {
            throw new ServiceFailure(
                    Kind.REFUSED,
                    "the source of credentials gave " + fetched + ", but this store takes StorageCredentials."
                            + type.getSimpleName(),
                    null);
        }
        return type.cast(fetched);
    }
}
