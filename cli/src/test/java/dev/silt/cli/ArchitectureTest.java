package dev.silt.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.silt.columnar.Internal;
import dev.silt.columnar.SiltException;
import dev.silt.table.commit.ConflictException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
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
                            ".variant",
                            ".vector",
                            ".compute",
                            ".expression",
                            ".eval",
                            ".sort",
                            ".rows",
                            ".files",
                            ".jdbc"),
                    packages("dev.silt.columnar.parquet", ".encoding", ".schema", ".read", ".write"),
                    packages(
                            "dev.silt.table",
                            ".credentials",
                            ".metrics",
                            ".storage",
                            ".storage.object",
                            ".model",
                            ".commitstore",
                            ".catalog",
                            ".sql",
                            ".schema",
                            ".engine",
                            ".log",
                            ".names",
                            ".deletes",
                            ".scan",
                            ".write",
                            ".commit",
                            ".masks",
                            ".deletedkeys",
                            ".dml",
                            ".operations",
                            ".operations.definition",
                            ".operations.create",
                            ".operations.convert",
                            ".operations.alter",
                            ".operations.write",
                            ".operations.change",
                            ".operations.changefeed",
                            ".ingest",
                            "",
                            ".messages"),
                    packages(
                            "dev.silt.compaction",
                            ".rewrite",
                            "",
                            ".vacuum",
                            ".restore",
                            ".clone",
                            ".erase",
                            ".health",
                            ".verify",
                            ".maintain"),
                    packages(
                            "dev.silt",
                            ".zorder",
                            ".text",
                            ".avro",
                            ".sql.parser",
                            ".sql.operator",
                            ".sql.plan",
                            ".sql",
                            ".sql.sync",
                            ".aws",
                            ".aws.s3",
                            ".aws.glue",
                            ".azure",
                            ".gcs",
                            ".unity",
                            ".services",
                            ".debezium",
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
    void theUsersApiNamesNoInternalType() {
        Set<String> leaks = new TreeSet<>();
        for (JavaClass type : SILT) {
            if (isForUsers(type)) {
                Stream.concat(type.getInterfaces().stream(), type.getSuperclass().stream())
                        .flatMap(parent -> parent.getAllInvolvedRawTypes().stream())
                        .filter(ArchitectureTest::isInternal)
                        .forEach(used -> leaks.add(type.getName() + " extends " + used.getSimpleName()));
                type.getMembers().stream()
                        .filter(member -> isVisible(member) && !isMarked(member))
                        .forEach(member -> member.getAllInvolvedRawTypes().stream()
                                .filter(ArchitectureTest::isInternal)
                                .forEach(used -> leaks.add(
                                        type.getName() + "." + member.getName() + " names " + used.getSimpleName())));
            }
        }
        assertThat(leaks).isEmpty();
    }

    @Test
    void usersTypesHaveNoInternalMember() {
        assertThat(SILT.stream()
                        .filter(ArchitectureTest::isForUsers)
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.isAnnotatedWith(Internal.class))
                        .map(JavaMember::getFullName))
                .isEmpty();
    }

    @Test
    void theTablePackageHoldsTheApiAndOneWayInForOtherModules() {
        assertThat(SILT.getPackage("dev.silt.table").getClasses().stream()
                        .filter(type -> type.isTopLevelClass() && !isForUsers(type))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .containsExactly("Internals");
    }

    @Test
    void theTypesThatTheDocsCallAreForUsers() throws IOException {
        Set<String> called = new TreeSet<>();
        try (Stream<Path> pages = Files.walk(Path.of("../docs"))) {
            for (Path page : pages.filter(file -> file.toString().endsWith(".md")
                            && !file.endsWith("architecture.md")
                            && !file.endsWith("kernel-engine.md"))
                    .toList()) {
                String text = Files.readString(page);
                Pattern.compile("\\b([A-Z]\\w+)(?=\\.[a-z]\\w*\\()|\\bnew ([A-Z]\\w+)\\(")
                        .matcher(text)
                        .results()
                        .map(call -> call.group(1) != null ? call.group(1) : call.group(2))
                        // An example's own type may have the name of an internal one.
                        .filter(type -> !text.contains("record " + type + "(") && !text.contains("class " + type + " "))
                        .forEach(called::add);
            }
        }
        assertThat(called).contains("DeltaTable", "ParquetInput");
        called.retainAll(SILT.stream()
                .filter(ArchitectureTest::isInternal)
                .map(JavaClass::getSimpleName)
                .toList());
        SILT.stream().filter(ArchitectureTest::isForUsers).forEach(type -> called.remove(type.getSimpleName()));
        assertThat(called).isEmpty();
    }

    private static boolean isForUsers(JavaClass type) {
        return isVisible(type)
                && !isInternal(type)
                && type.getEnclosingClass().map(ArchitectureTest::isForUsers).orElse(true);
    }

    private static boolean isVisible(HasModifiers part) {
        Set<JavaModifier> modifiers = part.getModifiers();
        return !modifiers.contains(JavaModifier.SYNTHETIC)
                && (modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED));
    }

    /** A method that implements an internal one is internal too. */
    private static boolean isMarked(JavaMember member) {
        return Stream.concat(
                                member.getOwner().getAllRawInterfaces().stream(),
                                member.getOwner().getAllRawSuperclasses().stream())
                        .flatMap(parent -> parent.getMethods().stream())
                        .anyMatch(method -> method.getName().equals(member.getName())
                                && method.getDescriptor().equals(member.getDescriptor())
                                && method.isAnnotatedWith(Internal.class))
                || member.isAnnotatedWith(Internal.class);
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().startsWith("dev.silt")
                && (type.isAnnotatedWith(Internal.class)
                        || type.getPackage().isAnnotatedWith(Internal.class)
                        || type.getEnclosingClass()
                                .map(ArchitectureTest::isInternal)
                                .orElse(false));
    }

    @Test
    void theCommandUsesNoInternalsOfTheKafkaConnector() {
        assertThat(SILT.stream()
                        .filter(type -> type.getPackageName().equals("dev.silt.cli"))
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(Dependency::getTargetClass)
                        .filter(used -> used.getPackageName().startsWith("dev.silt.kafka")))
                .isNotEmpty()
                .allMatch(ArchitectureTest::isForUsers);
    }

    @Test
    void onlyTheTransactionPlansAgainAfterAConflict() {
        assertThat(SILT.stream()
                        .flatMap(type -> type.getCodeUnits().stream())
                        .filter(code -> code.getTryCatchBlocks().stream()
                                .flatMap(block -> block.getCaughtThrowables().stream())
                                .anyMatch(caught -> caught.isEquivalentTo(ConflictException.class)))
                        .map(code -> code.getOwner().getSimpleName())
                        .distinct())
                // AppenderFutures only reports a range of offsets that the appender has refused.
                .containsOnly("Transaction", "AppenderFutures");
    }

    @Test
    void everyErrorSaysWhoseFaultItIs() {
        assertThat(SILT.get(SiltException.class).getConstructors().stream()
                        .flatMap(constructor -> constructor.getAccessesToSelf().stream())
                        .filter(use -> !(use.getOriginOwner().isAssignableTo(SiltException.class)
                                && use.getOrigin().isConstructor()))
                        .map(use -> use.getDescription()))
                .isEmpty();
    }

    /** Copies of one SnapStart snapshot would all draw the same numbers. A generator with a fixed seed is meant to repeat. */
    @Test
    void theLibrariesUseNoGeneratorThatSeedsItselfOnce() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.silt.cli")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ThreadLocalRandom.class)
                .orShould()
                .callConstructor(Random.class)
                .orShould()
                .callConstructor(SplittableRandom.class)
                .orShould()
                .callMethod(Math.class, "random")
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
    void flinkReachesNoModuleButItsConnector() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.flink..", "dev.silt.flink..")
                .check(SILT);
        assertThatThrownBy(() -> Class.forName("org.apache.flink.configuration.Configuration"))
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
