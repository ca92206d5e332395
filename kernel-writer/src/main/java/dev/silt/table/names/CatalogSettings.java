package dev.silt.table.names;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the settings of catalogs from a properties file and the environment, by the catalogs' names in lower case. */
public final class CatalogSettings {
    private static final String KEY_PREFIX = "catalog.";
    private static final String VARIABLE_PREFIX = "SILT_CATALOG_";
    private static final String TYPE_SUFFIX = "_TYPE";

    private CatalogSettings() {}

    /**
     * Reads the file's settings, and overrides them with the environment's.
     *
     * @param file null for the one that {@code SILT_SETTINGS} names, or else the user's own if there is one
     */
    public static Map<String, Map<String, String>> read(@Nullable Path file, Map<String, String> environment) {
        String named = file != null ? file.toString() : environment.getOrDefault("SILT_SETTINGS", "");
        Path chosen = named.isEmpty() ? usersFile(environment) : Path.of(named);
        Map<String, Map<String, String>> catalogs =
                named.isEmpty() && !Files.exists(chosen) ? new TreeMap<>() : parse(load(chosen), chosen.toString());
        addVariables(environment, catalogs);
        return catalogs;
    }

    /** Groups keys such as {@code catalog.main.uri} by their catalog. {@code source} is for messages. */
    public static Map<String, Map<String, String>> parse(Map<String, String> properties, String source) {
        Map<String, Map<String, String>> catalogs = new TreeMap<>();
        properties.forEach((key, value) -> {
            String[] parts = key.split("\\.", 3);
            if (!key.startsWith(KEY_PREFIX) || parts.length < 3 || !FullName.isPart(parts[1])) {
                // The line is not quoted, since it may be a secret that has slipped onto a line of its own.
                throw new InvalidCallException(source + " has a line that is not catalog.NAME.SETTING=VALUE.");
            }
            catalogs.computeIfAbsent(parts[1].toLowerCase(Locale.ROOT), name -> new TreeMap<>())
                    .put(parts[2], value.strip());
        });
        return catalogs;
    }

    private static Path usersFile(Map<String, String> environment) {
        String configuration = environment.getOrDefault("XDG_CONFIG_HOME", "");
        Path folder =
                configuration.isEmpty() ? Path.of(System.getProperty("user.home"), ".config") : Path.of(configuration);
        return folder.resolve("silt").resolve("settings.properties");
    }

    private static Map<String, String> load(Path file) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(Files.readString(file).replaceFirst("^\\uFEFF", "")));
        } catch (CharacterCodingException | IllegalArgumentException e) {
            throw new InvalidCallException(
                    file + " is not a properties file in UTF-8. Write each backslash in it twice.", e);
        } catch (IOException e) {
            throw StorageException.of("read the settings in " + file, e);
        }
        Map<String, String> values = new TreeMap<>();
        properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
        return values;
    }

    /**
     * A variable belongs to the catalog with the longest name that it starts with, since names may have underscores
     * too.
     */
    private static void addVariables(Map<String, String> environment, Map<String, Map<String, String>> catalogs) {
        Map<String, String> variables = new TreeMap<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (variable.getKey().startsWith(VARIABLE_PREFIX)
                    && !variable.getValue().isBlank()) {
                variables.put(
                        variable.getKey().substring(VARIABLE_PREFIX.length()),
                        variable.getValue().strip());
            }
        }
        for (String variable : variables.keySet()) {
            if (variable.endsWith(TYPE_SUFFIX)) {
                String name = variable.substring(0, variable.length() - TYPE_SUFFIX.length());
                if (catalogs.keySet().stream().map(CatalogSettings::inVariable).noneMatch(name::equals)) {
                    catalogs.put(name.toLowerCase(Locale.ROOT), new TreeMap<>());
                }
            }
        }
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            catalogs.entrySet().stream()
                    .filter(catalog -> variable.getKey().startsWith(inVariable(catalog.getKey()) + "_"))
                    .max(Comparator.comparingInt(catalog -> catalog.getKey().length()))
                    .ifPresent(catalog -> {
                        String key =
                                variable.getKey().substring(catalog.getKey().length() + 1);
                        catalog.getValue().put(key.toLowerCase(Locale.ROOT).replace('_', '-'), variable.getValue());
                    });
        }
    }

    private static String inVariable(String catalog) {
        return catalog.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
