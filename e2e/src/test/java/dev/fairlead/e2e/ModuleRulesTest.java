package dev.fairlead.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fairlead.e2e.harness.Checkout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of docs/contributors/architecture.md, held against the compiled classes. It is here because this module is built last. */
class ModuleRulesTest {
    /** An import takes seconds, for which the test cluster waits, so each module is imported once. */
    private static final Map<String, JavaClasses> IMPORTED = new HashMap<>();

    @AfterAll
    static void freeTheHeapForOtherTests() {
        IMPORTED.clear();
    }

    @Test
    void coreDoesNoInputOrOutputAndIsToldTheTime() {
        JavaClasses core = module("core");

        classes()
                .should()
                .onlyDependOnClassesThat(
                        resideInAnyPackage("java..", "org.jspecify..").or(within("core")))
                .check(core);
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "java.io..", "java.nio.file..", "java.nio.channels..", "java.net..", "java.sql..")
                        .and(not(simpleName("Serializable"))))
                .check(core);
        // A plan's budget is the one thing that is measured on a clock. It bounds the work, and decides nothing.
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName("dev.fairlead.schedule.Effort$Deep")
                .should()
                .callCodeUnitWhere(
                        describe(
                                "reads a clock",
                                call -> call.getTarget()
                                        .getFullName()
                                        .matches(
                                                "java\\.time\\.\\w+\\.now\\(\\)|java\\.lang\\.System\\.(currentTimeMillis|nanoTime|getenv)\\(.*")))
                .check(core);
    }

    @ParameterizedTest
    @CsvSource({
        "agent-protocol,core agent-protocol",
        "crds,crds",
        "kube-client,crds kube-client",
        "translation,core agent-protocol crds translation",
        "live-api,core agent-protocol crds translation live-api",
        "operator,core agent-protocol crds kube-client translation live-api operator",
        "cli,core agent-protocol crds translation live-api cli",
        "scheduler-extender,crds kube-client scheduler-extender",
        "device-plugin,agent-protocol crds kube-client device-plugin",
        "job-agent,core agent-protocol job-agent"
    })
    void aModuleUsesOnlyThoseBelowIt(String name, String allowed) {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.fairlead..").and(not(within(allowed.split(" ", -1)))))
                .check(module(name));
    }

    @Test
    void whatSchedulesChargesOrStoresKnowsAJobOnlyInItsTypedForm() {
        String[] packages = Stream.of("loop", "usage", "store", "history")
                .map(name -> "dev.fairlead.operator." + name)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAnyPackage(packages)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.fairlead\\.api\\.(BatchJob.*|JobAttempt|NodeGrant)")
                .orShould()
                .accessTargetWhere(describe(
                        "is a job's resource",
                        access ->
                                access.getTarget().getFullName().equals("dev.fairlead.translation.job.Job.resource()")))
                .check(module("operator"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "core",
                "agent-protocol",
                "crds",
                "kube-client",
                "translation",
                "live-api",
                "operator",
                "cli",
                "scheduler-extender",
                "device-plugin",
                "job-agent"
            })
    void packagesAreNamedForTheDomain(String name) {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..common..", "..impl..")
                .check(module(name));
    }

    private static DescribedPredicate<JavaClass> within(String... names) {
        List<JavaClasses> modules =
                Stream.of(names).map(ModuleRulesTest::module).toList();
        return describe("are in the allowed modules", type -> {
            JavaClass element = type.getBaseComponentType();
            return element.isPrimitive() || modules.stream().anyMatch(module -> module.contain(element.getName()));
        });
    }

    private static JavaClasses module(String name) {
        return IMPORTED.computeIfAbsent(
                name, _ -> new ClassFileImporter().importPath(Checkout.file(name + "/target/classes")));
    }
}
