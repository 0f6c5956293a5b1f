package dev.fairlead.e2e.compatibility;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static java.util.stream.Collectors.joining;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaParameterizedType;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The signatures that Fairlead's libraries offer to a program, and the artifact that has each type. */
final class JavaApi {
    private static final List<String> MODULES =
            List.of("core", "agent-protocol", "crds", "kube-client", "translation", "live-api");
    private static final Pattern NO_API = Pattern.compile("\\bdev\\.fairlead\\.(select|backfill)\\.");

    /** A row of the table in docs/contributors/compatibility.md: packages or classes, their former artifact, and their present one. */
    private static final Pattern MOVE =
            Pattern.compile("(?m)^\\|(.*)\\| `(fairlead-[a-z-]+)` \\| `(fairlead-[a-z-]+)` \\|$");

    private JavaApi() {}

    /** Of a built tree. A type also counts as being in its former artifact if the documentation tells of its move. */
    static Set<String> of(Path root, String documentation) {
        List<Path> folders = MODULES.stream()
                .map(module -> root.resolve(module + "/target/classes"))
                .filter(Files::isDirectory)
                .toList();
        Set<String> lines = new HashSet<>();
        for (JavaClass type : new ClassFileImporter().importPaths(folders)) {
            if (isReachable(type)) {
                Path file = Path.of(type.getSource().orElseThrow().getUri());
                String artifact = "fairlead-" + root.relativize(file).getName(0);
                Stream.of(
                                Stream.of(type.isInterface() ? "interface" : "class", "in " + artifact),
                                formerArtifacts(type, artifact, documentation).map(former -> "in " + former),
                                supertypesAndMembers(type, true))
                        .flatMap(facts -> facts)
                        .map(fact -> type.getName() + ": " + fact)
                        .filter(line -> !NO_API.matcher(line).find())
                        .forEach(line -> lines.add(shortened(line)));
            }
        }
        return lines;
    }

    private static Stream<String> formerArtifacts(JavaClass type, String artifact, String documentation) {
        String outermost = type.getName().replaceFirst("\\$.*", "");
        return MOVE.matcher(documentation)
                .results()
                .filter(row -> row.group(3).equals(artifact))
                .filter(row -> Stream.of(outermost, type.getPackageName())
                        .anyMatch(name -> row.group(1).contains("`" + name + "`")))
                .map(row -> row.group(2));
    }

    /** What it inherits from Fairlead's own types counts too, so that a member may move up. */
    private static Stream<String> supertypesAndMembers(JavaClass type, boolean withConstructors) {
        List<JavaClass> parents = Stream.concat(type.getRawSuperclass().stream(), type.getRawInterfaces().stream())
                .filter(parent -> !parent.isEquivalentTo(Object.class))
                .toList();
        Stream<String> members = type.getMembers().stream()
                .filter(member -> isVisible(member) && !member.getModifiers().contains(SYNTHETIC))
                .filter(member -> withConstructors || !member.getName().equals("<init>"))
                .map(JavaApi::signatureOf);
        Stream<String> supertypes = parents.stream()
                .filter(parent -> !isOwn(parent) || isReachable(parent))
                .map(parent -> "is a " + parent.getName());
        // They are the types of what it inherits, such as the status of a CustomResource.
        Stream<String> typeArguments = Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                .filter(parent -> parent instanceof JavaParameterizedType && !type.isEnum())
                .filter(parent -> !isOwn(parent.toErasure()) || isReachable(parent.toErasure()))
                .map(parent -> "is a " + parent.getName());
        Stream<String> inherited =
                parents.stream().filter(JavaApi::isOwn).flatMap(parent -> supertypesAndMembers(parent, false));
        return Stream.of(members, supertypes, typeArguments, inherited).flatMap(facts -> facts);
    }

    private static String signatureOf(JavaMember member) {
        String modifiers = (member.getModifiers().contains(PROTECTED) ? "protected " : "")
                + (member.getModifiers().contains(STATIC) ? "static " : "");
        if (member instanceof JavaCodeUnit code) {
            String parameters =
                    code.getParameterTypes().stream().map(JavaType::getName).collect(joining(", ", "(", ")"));
            return modifiers
                    + (code.isConstructor() ? "new" : code.getReturnType().getName() + " " + code.getName())
                    + parameters;
        }
        return modifiers + ((JavaField) member).getType().getName() + " " + member.getName();
    }

    private static String shortened(String line) {
        return line.replaceAll("\\[L([^;]+);", "$1[]").replaceAll("\\b(dev\\.fairlead|java\\.lang|java\\.util)\\.", "");
    }

    private static boolean isOwn(JavaClass type) {
        return type.getName().startsWith("dev.fairlead.");
    }

    private static boolean isReachable(JavaClass type) {
        return isVisible(type)
                && type.getEnclosingClass().map(JavaApi::isReachable).orElse(true);
    }

    private static boolean isVisible(HasModifiers declaration) {
        return declaration.getModifiers().contains(PUBLIC)
                || declaration.getModifiers().contains(PROTECTED);
    }
}
