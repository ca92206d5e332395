package dev.silt.api;

import com.sun.source.util.JavacTask;
import java.util.List;
import javax.lang.model.element.Element;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** The JDK's compiler, which reads class files without loading them. */
final class Javac {
    private Javac() {}

    static JavacTask task(String classPath, List<JavaFileObject> sources, DiagnosticListener<JavaFileObject> errors) {
        List<String> options =
                List.of("-cp", classPath, "-proc:none", "-nowarn", "-Xmaxerrs", "100000", "--should-stop=ifError=FLOW");
        return (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, errors, options, null, sources);
    }

    /** Whether an element, a type around it or its package is marked {@code @Internal}. */
    static boolean isInternal(Element element) {
        return element != null
                && (element.getAnnotationMirrors().stream()
                                .anyMatch(mark ->
                                        mark.getAnnotationType().toString().equals("dev.silt.columnar.Internal"))
                        || isInternal(element.getEnclosingElement()));
    }
}
