package dev.silt.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SILT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.silt");

    private static final List<String> ORDER = Stream.of(
                    packages(
                            "dev.silt.columnar",
                            "",
                            ".memory",
                            ".task",
                            ".io",
                            ".vector",
                            ".compute",
                            ".expression",
                            ".eval",
                            ".sort",
                            ".rows"),
                    packages("dev.silt.columnar.parquet", ".encoding", ".schema", ".read", ".write"),
                    packages(
                            "dev.silt.table",
                            ".storage",
                            ".model",
                            ".sql",
                            ".schema",
                            ".log",
                            ".deletes",
                            ".scan",
                            ".write",
                            ".commit",
                            ".dml",
                            ".ingest",
                            ""),
                    packages("dev.silt.compaction", ".rewrite", "", ".vacuum", ".restore", ".health"),
                    packages(
                            "dev.silt",
                            ".zorder",
                            ".text",
                            ".sql.operator",
                            ".sql.plan",
                            ".sql",
                            ".aws",
                            ".aws.s3",
                            ".aws.glue",
                            ".services",
                            ".kafka",
                            ".cli"))
            .flatMap(List::stream)
            .toList();

    private static List<String> packages(String parent, String... suffixes) {
        return Stream.of(suffixes).map(parent::concat).toList();
    }

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        assertThat(SILT.stream().map(JavaClass::getPackageName).distinct())
                .isNotEmpty()
                .isSubsetOf(ORDER);
    }

    @Test
    void packagesUseOnlyEarlierOnes() {
        assertThat(SILT.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> ORDER.indexOf(use.getTargetClass().getPackageName())
                                > ORDER.indexOf(use.getOriginClass().getPackageName()))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void onlyTheLogUsesKernelsInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.silt.table.log")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.delta.kernel.internal..", "io.delta.kernel.defaults.internal..")
                .check(SILT);
    }

    @Test
    void hadoopIsNeitherUsedNorOnTheClasspath() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(SILT);
        assertThatThrownBy(() -> Class.forName("org.apache.hadoop.conf.Configuration"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void noPackageSpansTwoJars() {
        Map<String, Set<String>> homes = new TreeMap<>();
        for (JavaClass type : SILT) {
            String uri = type.getSource().orElseThrow().getUri().toString();
            homes.computeIfAbsent(type.getPackageName(), name -> new TreeSet<>())
                    .add(uri.substring(0, uri.lastIndexOf('/')));
        }
        assertThat(homes).allSatisfy((name, folders) -> assertThat(folders).hasSize(1));
    }
}
