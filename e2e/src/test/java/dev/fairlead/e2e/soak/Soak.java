package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Jobs.retried;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Database;
import dev.fairlead.e2e.harness.FakeDriver;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Workstation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Mixed jobs and {@link Scenarios} on the real cluster while faults come at random, with two operators and PostgreSQL. */
public final class Soak {
    private static final String VALUES = FakeDriver.VALUES + Database.VALUES;

    /** Of the ordinary jobs. The scenarios have about ten more. */
    private static final int IN_FLIGHT = 16;

    /** A soak with so many faults must have exercised every feature. */
    private static final int FULL = 200;

    /** Seconds between the rounds of a scenario, which leave the cluster to the ordinary jobs. */
    private static final double REST = 30;

    private final Cluster cluster;
    private final long seed;
    private final Timeline timeline = Timeline.open(System.currentTimeMillis() / 1000.0 - Uptime.now());
    private final Workstation administrator;
    private final Jobs jobs;
    private final Workloads workloads;
    private final Scenarios scenarios;
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final AtomicInteger faultsLeft = new AtomicInteger();

    record Outcome(int faults, Findings found, List<String> violations) {}

    Soak(Cluster cluster, long seed) {
        this.cluster = cluster;
        this.seed = seed;
        this.administrator = Workstation.ofAdministrator(cluster);
        this.jobs = new Jobs(cluster.namespace(), timeline);
        this.workloads = new Workloads(cluster.namespace(), jobs, timeline, administrator.home());
        this.scenarios = new Scenarios(jobs, workloads, timeline, administrator.home());
    }

    /** Takes the seed, the rounds of 50 faults, and the jobs that should end between one fault and the next. */
    public static void main(String[] arguments) throws IOException {
        long seed = Long.parseLong(arguments[0]);
        Random random = new Random(seed);
        List<Faults.Kind> faults = Stream.generate(() -> Faults.round(random))
                .limit(Long.parseLong(arguments[1]))
                .flatMap(List::stream)
                .toList();
        double began = Uptime.now();
        Cluster cluster = new Cluster().open("");
        Outcome outcome = new Soak(cluster, seed)
                .run(faults, Integer.parseInt(arguments[2]), EnumSet.allOf(Scenarios.Kind.class));
        Findings found = outcome.found();
        Path saved = Checkout.file("e2e/target/soak/seed-" + seed + ".json");
        Diagnosis.save(found, saved);
        System.out.print(Diagnosis.of(found, outcome.violations()));
        System.out.println("The findings are in " + saved);
        if (!outcome.violations().isEmpty()) {
            Path folder = cluster.saveEvidence("soak-" + seed);
            Command.run(Checkout.file("e2e/cluster/cluster.sh").toString(), "logs", folder + "/cluster");
            System.out.println("Logs, events and objects are in " + folder);
        }
        System.out.println(summary(seed, outcome, began));
        System.exit(outcome.violations().isEmpty() ? 0 : 1);
    }

    private static String summary(long seed, Outcome outcome, double began) {
        Findings found = outcome.found();
        List<Timeline.Fault> faults = found.timeline().faults();
        return String.format(
                Locale.ROOT,
                "{\"seed\": %d, \"faults\": %d, \"jobs\": %d, \"containers\": %d, \"violations\": %d, \"minutes\": %.1f, "
                        + "\"in_faults_s\": %.0f, \"after_faults_s\": %.0f, \"operator_at_work_s\": %d, \"exercised\": {%s}}",
                seed,
                outcome.faults(),
                found.submitted().size(),
                found.containers().size(),
                outcome.violations().size(),
                (Uptime.now() - began) / 60,
                faults.stream().mapToDouble(fault -> fault.to() - fault.from()).sum(),
                faults.isEmpty() ? 0 : Uptime.now() - faults.getLast().to(),
                new Exemptions(found.timeline()).workingSeconds(),
                Coverage.of(found).entrySet().stream()
                        .map(count -> "\"" + count.getKey() + "\": " + count.getValue())
                        .collect(joining(", ")));
    }

    Outcome run(List<Faults.Kind> plan, int jobsPerFault, Set<Scenarios.Kind> kinds) throws IOException {
        Faults faults = prepare();
        double chargedBefore = charged();
        faultsLeft.set(plan.size());
        List<Thread> watches = new ArrayList<>(workloads.watch());
        watches.add(jobs.watch());
        List<Thread> users = new ArrayList<>();
        kinds.forEach(kind -> users.add(Thread.startVirtualThread(() -> guarded(kind.name(), () -> play(kind)))));
        users.add(Thread.startVirtualThread(() -> guarded("the ordinary jobs", this::stream)));
        guarded("the faults", () -> plan.forEach(kind -> cause(faults, kind, jobsPerFault)));
        int caused = plan.size() - faultsLeft.get();
        faultsLeft.set(0);
        guarded("the end", () -> settle(users));
        guarded("what is left of the workloads", workloads::noteRemains);
        guarded("the last usage", this::awaitStoredUsage);
        watches.forEach(Thread::interrupt);

        Findings found = findings(chargedBefore);
        List<String> violations = new ArrayList<>(failures);
        violations.addAll(Checker.violations(found));
        if (plan.size() >= FULL) {
            violations.addAll(Coverage.gaps(found));
        }
        return new Outcome(caused, found, violations);
    }

    private Faults prepare() {
        Database database = new Database(cluster);
        FakeDriver driver = new FakeDriver(cluster).install(4);
        cluster.upgrade(VALUES);
        driver.awaitInService(4);
        SoakPolicy.apply(cluster, administrator.home());
        return new Faults(cluster, database, driver, new Random(seed), VALUES, timeline);
    }

    /** What goes wrong with the soak's own steps counts as a violation, and what has run is still checked. */
    private void guarded(String what, Runnable steps) {
        try {
            steps.run();
        } catch (AssertionError | RuntimeException failure) {
            failures.add("broke off: " + what + ": " + failure);
            failure.printStackTrace(System.err);
        }
    }

    /** The next fault waits until jobs have moved on, unless recovery is slow: then it overlaps with that. */
    private void cause(Faults faults, Faults.Kind kind, int jobsPerFault) {
        int before = jobs.endedSoFar();
        retried(() -> faults.cause(kind));
        int left = faultsLeft.decrementAndGet();
        System.err.printf("%tT %s after %d jobs, %d faults to go%n", LocalTime.now(ZoneOffset.UTC), kind, before, left);
        retried(this::collectEndedPods);
        Uptime.pause(1);
        Jobs.awaitAtMost(8, () -> left == 0 || jobs.endedSoFar() >= before + jobsPerFault);
    }

    private void play(Scenarios.Kind kind) {
        int round = 0;
        do {
            scenarios.play(kind, round++);
            Jobs.awaitAtMost(REST, () -> faultsLeft.get() < kind.faults);
        } while (faultsLeft.get() >= kind.faults);
    }

    private void stream() {
        Random random = new Random(seed);
        List<String> unfinished = new ArrayList<>();
        for (int number = 0; faultsLeft.get() > 0; number++) {
            Work work = Work.next(number, random);
            // Those would all wait for the reservation, and leave the faults an idle cluster.
            if (scenarios.isReserving() && work.needsNode1()) {
                continue;
            }
            if (work.isWorkload()) {
                workloads.submit(work);
            } else {
                jobs.submit(work);
            }
            if (work.flaw().isEmpty()) {
                unfinished.add(work.name());
            }
            Jobs.await("one of " + unfinished + " ends", () -> {
                unfinished.removeIf(this::hasEnded);
                return unfinished.size() < IN_FLIGHT;
            });
        }
        unfinished.forEach(name -> Jobs.await(name + " ends", () -> hasEnded(name)));
    }

    private boolean hasEnded(String name) {
        return timeline.workloadOf(name).isPresent() ? workloads.hasEnded(name) : jobs.hasEnded(name);
    }

    /** As Kubernetes' own collector would, later. A kubelet slows with each pod that it has to remember. */
    private void collectEndedPods() {
        for (Pod pod : Pod.list(cluster.namespace(), "&fieldSelector=status.phase!=Pending,status.phase!=Running")) {
            if (pod.hasEnded() && !pod.json().path("metadata").has("finalizers")) {
                if (pod.phase().equals("Failed")) {
                    timeline.failedPods().put(pod.name(), pod.json().path("status"));
                }
                Api.delete(pod.path());
            }
        }
    }

    private void settle(List<Thread> users) {
        while (users.stream().anyMatch(Thread::isAlive)) {
            Uptime.pause(0.2);
        }
        Release.awaitReady();
        Uptime.pause(5);
    }

    /** A job keeps its finalizer until history and the stored usage have it. */
    private void awaitStoredUsage() {
        Jobs.await(
                "every job that has ended loses its finalizer",
                () -> jobs.list().stream()
                        .noneMatch(job -> job.path("metadata").has("finalizers")
                                && jobs.hasEnded(job.at("/metadata/name").asText())));
    }

    private Findings findings(double chargedBefore) throws IOException {
        List<ContainerRecord> containers = new ArrayList<>();
        try (Stream<Path> files = Files.list(administrator.home())) {
            for (Path file : files.toList()) {
                ContainerRecord.parse(Files.readAllLines(file)).ifPresent(containers::add);
            }
        }
        List<JsonNode> history = ask("sacct -aXD --json -S 2020-01-01")
                .path("jobs")
                .valueStream()
                .filter(row -> row.path("namespace").asText().equals(cluster.namespace()))
                .toList();
        return new Findings(
                jobs.submitted,
                containers,
                administrator.read("scripts").lines().toList(),
                jobs.lastStatuses(),
                jobs.silent,
                jobs.promised,
                history,
                charged() - chargedBefore,
                timeline);
    }

    private double charged() {
        return ask("sshare -a --json")
                .path("rows")
                .valueStream()
                .filter(row -> row.path("depth").asInt() == 1
                        && row.path("account").asText().startsWith("soak"))
                .mapToDouble(row -> row.path("rawUsage").asDouble())
                .sum();
    }

    private JsonNode ask(String command) {
        AtomicReference<JsonNode> answer = new AtomicReference<>();
        retried(() -> answer.set(Api.parse(administrator.run(command))));
        return answer.get();
    }
}
