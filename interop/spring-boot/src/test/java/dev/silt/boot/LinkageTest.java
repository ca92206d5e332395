package dev.silt.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A test runs only some paths. This one finds a call on any path that Spring Boot's version of a library does not have. */
@Tag("services")
class LinkageTest {
    /** What the application brings if it uses it. */
    private static final List<String> OPTIONAL = List.of("software.amazon.awssdk.services.glue", "tools.jackson");

    @Test
    void everyMethodAndFieldThatSiltUsesExists() {
        JavaClasses silt = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .withImportOption(location -> !location.contains("/dev/silt/services/"))
                .importPackages("dev.silt");
        List<JavaAccess<?>> uses = silt.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(use -> isOfALibrary(use.getTargetOwner()))
                .toList();

        assertThat(uses).anyMatch(use -> use.getTargetOwner().getName().startsWith("org.apache.kafka."));
        assertThat(uses.stream()
                        .filter(use -> use.getTarget().resolveMember().isEmpty())
                        .map(JavaAccess::getDescription))
                .isEmpty();
    }

    private static boolean isOfALibrary(JavaClass type) {
        String name = type.getName();
        return !type.isArray()
                && !name.startsWith("java.")
                && !name.startsWith("dev.silt.")
                && (type.isFullyImported() || OPTIONAL.stream().noneMatch(name::startsWith));
    }
}
