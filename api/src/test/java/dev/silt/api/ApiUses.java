package dev.silt.api;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.PackageElement;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** Compiles a use of each line of an {@link ApiListing}, to find those that no longer hold. */
final class ApiUses {
    private static final Pattern LINE = Pattern.compile("(?<type>[^#;]+?)"
            + "(?: is implemented by (?<methods>[^;]*)| is (?<parent>[^;]+)|#(?<member>[^;]+))"
            + "(?:;(?<throws> throws [^;]+))?(?<static>; static)?(?:; for (?<variables>.+))?");
    private static final Pattern MEMBER = Pattern.compile("(?<name>\\w+)(?:\\((?<parameters>.*)\\))?: (?<result>.+)");

    private ApiUses() {}

    /** The lines that do not hold for the classes on a class path, each with the reason. */
    static Map<String, String> broken(List<String> listing, String classPath) throws IOException {
        StringBuilder source = new StringBuilder();
        for (int i = 0; i < listing.size(); i++) {
            source.append("class Use" + i + " { " + use(listing.get(i)) + " }\n");
        }
        Map<String, String> broken = new TreeMap<>();
        JavacTask javac = Javac.task(classPath, List.of(file(source)), error -> {
            if (error.getKind() == Diagnostic.Kind.ERROR) {
                broken.putIfAbsent(listing.get((int) error.getLineNumber() - 1), error.getMessage(Locale.ROOT));
            }
        });
        CompilationUnitTree uses = javac.parse().iterator().next();
        javac.analyze();
        Trees trees = Trees.instance(javac);
        new TreePathScanner<Void, Void>() {
            @Override
            public Void visitMemberSelect(MemberSelectTree name, Void unused) {
                check(name);
                return super.visitMemberSelect(name, null);
            }

            @Override
            public Void visitNewClass(NewClassTree call, Void unused) {
                check(call);
                return super.visitNewClass(call, null);
            }

            private void check(Tree use) {
                long start = trees.getSourcePositions().getStartPosition(uses, use);
                Element used = trees.getElement(getCurrentPath());
                if (start >= 0 && !(used instanceof PackageElement) && Javac.isInternal(used)) {
                    broken.putIfAbsent(listing.get((int) uses.getLineMap().getLineNumber(start) - 1), "now @Internal");
                }
            }
        }.scan(uses, null);
        return broken;
    }

    /** A method that compiles only if the line holds. */
    private static String use(String text) {
        Matcher line = match(LINE, text);
        String type = line.group("type");
        String variables = Objects.toString(line.group("variables"), "");
        if (line.group("parent") != null) {
            return "%s %s use(%s it) { return it; }".formatted(variables, line.group("parent"), type);
        }
        if (line.group("methods") != null) {
            return "class Own%s implements %s { %s }".formatted(variables, type, stubs(line.group("methods")));
        }
        Matcher member = match(MEMBER, line.group("member"));
        String name = member.group("name");
        List<String> parameters = parameters(member);
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        parameters.forEach(parameter -> arguments.add(parameter.substring(parameter.lastIndexOf(' ') + 1)));
        String target = line.group("static") != null ? type.replaceFirst("<.*", "") : "((" + type + ") null)";
        return "%s %s use(%s)%s { %s %s%s; }"
                .formatted(
                        variables,
                        member.group("result"),
                        String.join(", ", parameters),
                        Objects.toString(line.group("throws"), ""),
                        member.group("result").equals("void") ? "" : "return",
                        name.equals("new") ? "new " + type : target + "." + name,
                        member.group("parameters") == null ? "" : arguments);
    }

    private static String stubs(String methods) {
        StringBuilder stubs = new StringBuilder();
        for (String text : methods.isEmpty() ? new String[0] : methods.split(" \\| ", -1)) {
            Matcher method = match(MEMBER, text);
            stubs.append("@Override public %s %s(%s) { throw null; }"
                    .formatted(method.group("result"), method.group("name"), String.join(", ", parameters(method))));
        }
        return stubs.toString();
    }

    /** The declarations of a member's parameters. The commas inside a type have no space after them. */
    private static List<String> parameters(Matcher member) {
        List<String> declared = new ArrayList<>();
        String types = Objects.toString(member.group("parameters"), "");
        for (String type : types.isEmpty() ? new String[0] : types.split(", ", -1)) {
            declared.add(type + " p" + declared.size());
        }
        return declared;
    }

    private static Matcher match(Pattern form, String text) {
        Matcher parts = form.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("This is no line of a listing: " + text);
        }
        return parts;
    }

    private static JavaFileObject file(CharSequence source) {
        return new SimpleJavaFileObject(URI.create("string:///Uses.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source;
            }
        };
    }
}
