package dev.silt.unity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.silt.columnar.SiltException;
import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogOptions;
import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.credentials.StorageCredentials;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the real server cannot be made to do: OAuth, throttling, expiring credentials and forbidden maintenance. */
class UnityClientTest {
    private static final String SECRET = "made-up-secret";

    private record Answer(int status, String body) {}

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile Function<String, Answer> answers;
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String request = exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization");
            requests.add(request);
            Answer answer = answers.apply(request);
            byte[] body = answer.body.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(answer.status, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Catalog catalog(String... more) {
        Map<String, String> settings = new HashMap<>(
                Map.of("uri", "http://127.0.0.1:" + server.getAddress().getPort() + "/"));
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], more[i + 1]);
        }
        return new UnityCatalogProvider().open(new CatalogOptions("main", settings, Map.of(), null));
    }

    @Test
    void anOAuthTokenIsKeptUntilTheServerTurnsItDown() {
        AtomicInteger issued = new AtomicInteger();
        AtomicInteger valid = new AtomicInteger(1);
        String basic = Base64.getEncoder().encodeToString(("id:" + SECRET).getBytes(StandardCharsets.UTF_8));
        answers = request -> request.equals("/oidc/v1/token Basic " + basic)
                ? new Answer(200, "{'access_token':'t" + issued.incrementAndGet() + "','expires_in':3600}")
                : request.endsWith("Bearer t" + valid)
                        ? new Answer(200, "{'schemas':[{'name':'s'}]}")
                        : new Answer(401, "{}");
        Catalog catalog = catalog("client-id", "id", "client-secret", SECRET);

        assertThat(catalog.schemas()).isEqualTo(catalog.schemas()).containsExactly("s");
        assertThat(issued).hasValue(1);
        valid.set(2);
        assertThat(catalog.schemas()).containsExactly("s");
        assertThat(issued).hasValue(2);
    }

    @Test
    void noErrorShowsASecret() {
        answers = request -> new Answer(401, "{'message':'" + request + " is wrong'}");
        for (String[] settings : List.of(
                new String[] {"token", SECRET},
                new String[] {"token", SECRET + "\nmore"},
                new String[] {"client-id", "id", "client-secret", SECRET},
                new String[] {"uri", "http://user:" + SECRET + "@127.0.0.1"},
                new String[] {"uri", "http://127.0.0.1/ " + SECRET})) {
            assertThatThrownBy(() -> catalog(settings).schemas())
                    .isInstanceOf(SiltException.class)
                    .hasNoCause()
                    .hasMessageNotContaining(SECRET);
        }
    }

    @Test
    void aListingGoesThroughThrottlingAndPagesAndLeavesOutOtherFormats() {
        answers = request -> requests.size() == 1
                ? new Answer(429, "slow down")
                : request.contains("page_token=a%2Fb")
                        ? new Answer(200, "{'tables':[{'name':'c','data_source_format':'DELTA'}]}")
                        : new Answer(
                                200,
                                "{'tables':[{'name':'a','data_source_format':'DELTA'},{'name':'view'}],'next_page_token':'a/b'}");

        assertThat(catalog("token", SECRET).tables("s")).containsExactly("a", "c");
    }

    @Test
    void aServerWithoutTheDeltaApiIsNotTakenForAFreeName() {
        answers = request -> new Answer(404, "Not Found");

        assertThatThrownBy(() -> catalog("token", SECRET).load("s", "t")).hasMessageContaining("has the Delta API");
    }

    @Test
    void aReaderGetsNewCredentialsForReadingEachTimeAndOnlyTheMaintenanceThatIsListed() {
        answers = request -> request.contains("READ_WRITE")
                ? new Answer(403, "{}")
                : request.contains("operation=READ")
                        ? new Answer(
                                200,
                                "{'storage-credentials':[{'prefix':'gs://b/other','config':{'gcs.oauth-token':'no'}},"
                                        + "{'prefix':'gs://b/t/','expiration-time-ms':" + requests.size()
                                        + ",'config':{'gcs.oauth-token':'yes'}}]}")
                        : new Answer(
                                200,
                                "{'metadata':{'table-uuid':'u','location':'gs://b/t','properties':"
                                        + "{'delta.feature.catalogManaged':'supported'}},'allowed-maintenance-operations':['DATA_CLEANUP']}");
        CatalogTable table = catalog("token", SECRET).load("s", "t");

        assertThat(table.credentials().fetch("gs://b/t"))
                .isEqualTo(new StorageCredentials.GoogleToken("yes", Instant.ofEpochMilli(3)));
        assertThat(table.credentials().fetch("gs://b/t").expiry()).isEqualTo(Instant.ofEpochMilli(5));
        assertThat(Stream.of(CommitStore.Maintenance.values()).filter(table.commitStore()::allows))
                .containsExactly(CommitStore.Maintenance.VACUUM);
    }
}
