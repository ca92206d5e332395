package dev.silt.api;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Lists the users' API of the classes on a class path, one fact to a line. A line has one of these forms, and may end
 * with {@code ; throws TYPES}, {@code ; static} and {@code ; for <TYPE VARIABLES>}.
 *
 * <pre>
 * TYPE is SUPERTYPE
 * TYPE is implemented by METHOD(PARAMETERS): RESULT | ...
 * TYPE#METHOD(PARAMETERS): RESULT
 * TYPE#new(PARAMETERS): TYPE
 * TYPE#FIELD: ITS TYPE
 * </pre>
 */
final class ApiListing {
    private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "hashCode", "toString");

    private final Elements elements;
    private final Types types;
    private final SortedSet<String> lines = new TreeSet<>();

    private ApiListing(JavacTask javac) {
        elements = javac.getElements();
        types = javac.getTypes();
    }

    static List<String> of(String classPath, String rootPackage) throws IOException {
        ApiListing listing = new ApiListing(Javac.task(classPath, List.of(), null));
        try (StandardJavaFileManager files =
                ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null)) {
            files.setLocation(
                    StandardLocation.CLASS_PATH,
                    Arrays.stream(classPath.split(File.pathSeparator))
                            .map(File::new)
                            .toList());
            for (JavaFileObject file :
                    files.list(StandardLocation.CLASS_PATH, rootPackage, Set.of(JavaFileObject.Kind.CLASS), true)) {
                String name = files.inferBinaryName(StandardLocation.CLASS_PATH, file);
                if (!name.contains("$") && !name.endsWith("package-info")) {
                    listing.addType(listing.elements.getTypeElement(name));
                }
            }
        }
        return List.copyOf(listing.lines);
    }

    private void addType(TypeElement type) {
        if (!isForUsers(type)) {
            return;
        }
        addSupertypes(type, type.asType());
        List<ExecutableElement> abstractMethods = new ArrayList<>();
        for (Element member : elements.getAllMembers(type)) {
            if (member instanceof ExecutableElement method && has(method, Modifier.ABSTRACT)) {
                abstractMethods.add(method);
            }
            addMember(type, member);
        }
        if (type.getKind() == ElementKind.INTERFACE
                && !has(type, Modifier.SEALED)
                && abstractMethods.stream().noneMatch(Javac::isInternal)) {
            add(
                    type,
                    abstractMethods.stream()
                            .filter(method -> !isOverridden(method, type))
                            .map(method -> signature(type, method))
                            .sorted()
                            .collect(joining(" | ", " is implemented by ", "")),
                    List.of());
        }
        ElementFilter.typesIn(type.getEnclosedElements()).forEach(this::addType);
    }

    /** Whether a type is a record is its own affair: its constructor and accessors are listed like any others. */
    private void addSupertypes(TypeElement type, TypeMirror below) {
        for (TypeMirror parent : types.directSupertypes(below)) {
            if (isForUsers(types.asElement(parent)) && !parent.toString().equals(Record.class.getName())) {
                add(type, " is " + parent, List.of());
            }
            addSupertypes(type, parent);
        }
    }

    private void addMember(TypeElement type, Element member) {
        boolean inherited = !member.getEnclosingElement().equals(type);
        boolean isStatic = has(member, Modifier.STATIC);
        if (!isForUsers(member)
                || (inherited && !elements.getPackageOf(member).toString().startsWith("dev.silt"))
                || OF_EVERY_OBJECT.contains(member.getSimpleName().toString())) {
            return;
        }
        String modifier = isStatic ? "; static" : "";
        if (member.getKind().isField()) {
            add(type, "#" + member.getSimpleName() + ": " + member.asType() + modifier, List.of());
        } else if (member instanceof ExecutableElement method
                && !(method.getKind() == ElementKind.CONSTRUCTOR && has(type, Modifier.ABSTRACT))
                && !implementsInternal(method, type)) {
            ExecutableType seen = asMemberOf(type, method);
            String thrown = seen.getThrownTypes().isEmpty() ? "" : "; throws " + list(seen.getThrownTypes());
            add(type, "#" + signature(type, method) + thrown + modifier, seen.getTypeVariables());
        }
    }

    private String signature(TypeElement type, ExecutableElement method) {
        ExecutableType seen = asMemberOf(type, method);
        String parameters = list(seen.getParameterTypes());
        parameters = "(" + (method.isVarArgs() ? parameters.replaceFirst("(\\[]|\\.{3})$", "...") : parameters) + "): ";
        return method.getKind() == ElementKind.CONSTRUCTOR
                ? "new" + parameters + type.asType()
                : method.getSimpleName() + parameters + seen.getReturnType();
    }

    private void add(TypeElement type, String fact, List<? extends TypeVariable> ofMethod) {
        String variables = Stream.concat(
                        type.getTypeParameters().stream().map(parameter -> (TypeVariable) parameter.asType()),
                        ofMethod.stream())
                .map(variable -> variable + " extends " + variable.getUpperBound())
                .collect(joining(", "));
        String line = type.asType() + fact + (variables.isEmpty() ? "" : "; for <" + variables + ">");
        // Newer JDKs print the annotations of types.
        lines.add(line.replaceAll(" ?@[\\w.]+ (?=\\[|\\.{3})|@[\\w.]+ ", "").replaceAll("java\\.lang\\.(?=[A-Z])", ""));
    }

    private boolean implementsInternal(ExecutableElement method, TypeElement type) {
        return inheritedMethods(type.asType())
                .anyMatch(other -> Javac.isInternal(other) && elements.overrides(method, other, type));
    }

    private boolean isOverridden(ExecutableElement method, TypeElement type) {
        return ElementFilter.methodsIn(elements.getAllMembers(type)).stream()
                .anyMatch(other -> elements.overrides(other, method, type));
    }

    private Stream<ExecutableElement> inheritedMethods(TypeMirror type) {
        return types.directSupertypes(type).stream()
                .flatMap(parent -> Stream.concat(
                        ElementFilter.methodsIn(types.asElement(parent).getEnclosedElements()).stream(),
                        inheritedMethods(parent)));
    }

    private ExecutableType asMemberOf(TypeElement type, ExecutableElement method) {
        return (ExecutableType) types.asMemberOf((DeclaredType) type.asType(), method);
    }

    private static boolean isForUsers(Element element) {
        return has(element, Modifier.PUBLIC) && !Javac.isInternal(element);
    }

    private static boolean has(Element element, Modifier modifier) {
        return element.getModifiers().contains(modifier);
    }

    private static String list(List<? extends TypeMirror> parts) {
        return parts.stream().map(TypeMirror::toString).collect(joining(", "));
    }
}
