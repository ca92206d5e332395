package dev.silt.cli;

import dev.silt.columnar.Internal;
import dev.silt.columnar.StorageException;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.StorageProvider;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Loads the Azure and GCS storage providers on demand from the jars in {@code lib/stores}. Those are kept off the class
 * path, because every command would otherwise open each of them as it starts.
 */
@Internal
public final class BundledStores implements StorageProvider {
    private static @Nullable List<StorageProvider> providers;

    @Override
    public boolean supports(String scheme) {
        return !scheme.equals("s3") && serving(scheme).isPresent();
    }

    @Override
    public Storage open(String location, Map<String, String> options) {
        return providerOf(location).open(location, options);
    }

    @Override
    public Storage open(String location, Map<String, String> options, CredentialSource credentials) {
        return providerOf(location).open(location, options, credentials);
    }

    private static StorageProvider providerOf(String location) {
        return serving(location.substring(0, location.indexOf(':')).toLowerCase(Locale.ROOT))
                .orElseThrow();
    }

    private static synchronized Optional<StorageProvider> serving(String scheme) {
        if (providers == null) {
            ClassLoader loader = new URLClassLoader(jars(), BundledStores.class.getClassLoader());
            providers = ServiceLoader.load(StorageProvider.class, loader).stream()
                    .filter(provider -> loader.equals(provider.type().getClassLoader()))
                    .map(ServiceLoader.Provider::get)
                    .toList();
        }
        return providers.stream().filter(provider -> provider.supports(scheme)).findFirst();
    }

    /**
     * The jars in {@code lib/stores}. The folder is absent when running from a build, which has them on the class path.
     */
    private static URL[] jars() {
        List<URL> jars = new ArrayList<>();
        try {
            URL own = BundledStores.class.getProtectionDomain().getCodeSource().getLocation();
            Path folder = Path.of(own.toURI()).resolveSibling("stores");
            if (Files.isDirectory(folder)) {
                try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
                    for (Path jar : files) {
                        jars.add(jar.toUri().toURL());
                    }
                }
            }
        } catch (IOException | URISyntaxException e) {
            throw new StorageException("Could not read the command's folder lib/stores: " + e + ".", e, false);
        }
        return jars.toArray(URL[]::new);
    }
}
