package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Work.ENDLESS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Small groups of jobs that put one feature to use, as people would. Each is played over and over beside the stream of
 * ordinary jobs, and goes on whichever of its jobs a fault stops or deletes. They judge nothing: that is for the
 * {@link Checker}. A job with a short limit never ends by itself, since a fault could hide its end until the limit.
 */
final class Scenarios {
    /** The number is how many faults a round lasts for, about. No round begins when fewer are left. */
    enum Kind {
        PREEMPTION(10),
        CANCEL(10),
        HOLD(10),
        DEPENDENCIES(12),
        LIMITS(10),
        MULTI_NODE_SCRIPT(10),
        WORKLOADS(10),
        /** Reservations and the slow starts before a job ahead take turns, since both need node1's plan to themselves. */
        PLANNING(18);

        final int faults;

        Kind(int faults) {
            this.faults = faults;
        }
    }

    private static final String RESERVATIONS = Api.FAIRLEAD + "/reservations";
    private static final List<String> CARDS = List.of("gpu:1", "shard:2", "mps:30");

    private final Jobs jobs;
    private final Timeline timeline;
    private final Path records;
    private final WorkloadScenarios workloads;
    private volatile boolean reserving;

    Scenarios(Jobs jobs, Workloads workloads, Timeline timeline, Path records) {
        this.workloads = new WorkloadScenarios(jobs, workloads);
        this.jobs = jobs;
        this.timeline = timeline;
        this.records = records;
    }

    /** Whether node1 is closed to ordinary jobs just now. */
    boolean isReserving() {
        return reserving;
    }

    void play(Kind kind, int round) {
        String cards = cards(round);
        switch (kind) {
            case PREEMPTION -> {
                // They take turns, since each needs most of node2's memory.
                if (round % 3 == 2) {
                    preemptWorkload(round / 3);
                } else {
                    preempt(round - round / 3, cards(round - round / 3));
                }
            }
            case WORKLOADS -> workloads.stop(round, cards);
            case CANCEL -> cancel(round, cards);
            case HOLD -> hold(round, cards);
            case DEPENDENCIES -> depend(round, cards);
            case LIMITS -> exceedLimits(round);
            case MULTI_NODE_SCRIPT ->
                jobs.awaitEnd(jobs.submit(Work.of("script" + round, 4, "nodes: 2, gres: [gpu:1]" + Work.SCRIPT)));
            case PLANNING -> {
                if (round % 3 == 0) {
                    reserve(round);
                } else {
                    startSlowly(round);
                }
            }
        }
    }

    private static String cards(int round) {
        return "gres: [" + CARDS.get(round % CARDS.size()) + "]";
    }

    /** The victims are plain, under noRequeue, gangs and scripts by turns. Every other time, a job that cannot start asks first. */
    private void preempt(int round, String cards) {
        String room = cards + ", memory: " + SoakPolicy.MOST_OF_THE_MEMORY + ", partition: ";
        String node2 = ", nodeList: node2";
        String variant = List.of(node2, node2 + ", noRequeue: true", ", nodes: 2", node2 + Work.SCRIPT)
                .get(round % 4);
        String victim = jobs.submit(Work.of("victim" + round, 120, room + SoakPolicy.PREEMPTIBLE + variant));
        jobs.awaitState(victim, "Running");
        if (round % 2 == 1) {
            String needs = ", template: {spec: {containers: [{name: job, envFrom: [{configMapRef: {name: absent}}]}]}}";
            String unable = jobs.submit(Work.of("unable" + round, 1, room + SoakPolicy.URGENT + node2 + needs)
                    .withFlaw("absent"));
            Jobs.awaitAtMost(20, () -> jobs.says(unable, "reason", "JobLaunchFailure"));
            Uptime.pause(3);
            jobs.request(unable, "cancel");
        }
        String urgent = jobs.submit(Work.of("urgent" + round, 2, room + SoakPolicy.URGENT + node2));
        Jobs.awaitAtMost(45, () -> jobs.status(urgent).has("lastAttempt"));
        letFinish(victim);
        jobs.awaitEnd(urgent, victim);
    }

    private void preemptWorkload(int round) {
        String room =
                cards(round / 2) + ", memory: " + SoakPolicy.MOST_OF_THE_MEMORY + ", nodeList: node2, partition: ";
        Work victim = workloads.startVictim(round, room + SoakPolicy.PREEMPTIBLE);
        String urgent = jobs.submit(Work.of("rush" + round, 2, room + SoakPolicy.URGENT));
        Jobs.awaitAtMost(45, () -> jobs.status(urgent).has("lastAttempt"));
        // A Deployment's container would only be started again.
        if (!victim.isEndless()) {
            letFinish(victim.name());
        }
        workloads.finish(victim);
        jobs.awaitEnd(urgent);
    }

    /** Of every five, one is cancelled as soon as it is submitted, and one while it starts. */
    private void cancel(int round, String cards) {
        String variant = List.of("", "", ", nodes: 2", "", Work.SCRIPT).get(round % 5);
        String job = jobs.submit(Work.of("cancelled" + round, ENDLESS, cards + variant));
        if (round % 5 == 3) {
            awaitAttempt(job);
        } else if (round % 5 != 1) {
            jobs.awaitState(job, "Running");
        }
        jobs.request(job, "cancel");
        jobs.awaitEnd(job);
    }

    /** A job is submitted held, or an array is held between its tasks, by its owner or by an administrator. */
    private void hold(int round, String cards) {
        int variant = round % 3;
        String job =
                jobs.submit(Work.of("held" + round, 3, cards + (variant == 0 ? ", hold: true" : ", array: 0-1%1")));
        if (variant > 0) {
            awaitAttempt(job);
            jobs.request(job, variant == 1 ? "hold" : "adminhold");
        }
        if (variant == 2) {
            jobs.request(job, "urelease");
        }
        Jobs.await(
                job + " waits under its hold",
                () -> jobs.hasEnded(job)
                        || (jobs.says(job, "state", "Pending")
                                && jobs.status(job).path("reason").asText().startsWith("JobHeld")));
        Uptime.pause(8);
        jobs.request(job, "release");
        jobs.awaitEnd(job);
    }

    /** A job reaches its time limit, a second waits for that, a third for the second, and one for the first to succeed. */
    private void depend(int round, String cards) {
        String first = "endless" + round;
        String second = after("second" + round, round % 2 == 0 ? "afternotok" : "afterany", first);
        String third = after("third" + round, "afterok", second);
        String never = after("never" + round, "afterok", first);
        jobs.submit(Work.of(first, ENDLESS, cards + ", timeLimit: 10s"));
        jobs.awaitEnd(first);
        awaitEndOrCancel(never, first);
        awaitEndOrCancel(second, first);
        awaitEndOrCancel(third, second);
    }

    private String after(String name, String type, String other) {
        return jobs.submit(Work.of(name, 2, "dependency: '" + type + ":" + other + "'"));
    }

    /** Waits for its end, and cancels it if it may wait for ever. */
    private void awaitEndOrCancel(String job, String other) {
        Jobs.await(
                job + " ends, or says that it never will start",
                () -> jobs.hasEnded(job)
                        || jobs.says(job, "reason", "DependencyNeverSatisfied")
                        || timeline.wasDeleted(other));
        cancelUnlessEnded(job);
    }

    /** Three jobs pass one of the account's limits, and not the other: that on jobs, or that on GPUs. */
    private void exceedLimits(int round) {
        List<String> requests = round % 2 == 0
                ? List.of("gres: [shard:2]", "gres: [mps:30]", "tasks: 1")
                : List.of("gres: [gpu:1]", "gres: [shard:5]", "gres: [mps:50]");
        jobs.awaitEnd(IntStream.range(0, requests.size())
                .mapToObj(index -> jobs.submit(Work.of(
                        "limited" + (round * requests.size() + index),
                        5,
                        requests.get(index) + ", account: " + SoakPolicy.LIMITED)))
                .toArray(String[]::new));
    }

    /** Two jobs start slowly in the gap before a job ahead. One has to give way, and the other to be shortened. */
    private void startSlowly(int round) {
        String half = "nodeList: node1, cpusPerTask: 35, memory: 1Gi";
        String first = jobs.submit(Work.of("first" + round, ENDLESS, half + ", timeLimit: 60s"));
        jobs.awaitState(first, "Running");
        String ahead = jobs.submit(Work.of("ahead" + round, 2, half));
        Jobs.awaitAtMost(10, () -> jobs.status(ahead).has("plannedStartTime"));
        String rigid = submitRigid(round);
        String flexible = jobs.submit(Work.of(
                "flexible" + round, ENDLESS, "nodeList: node1, timeLimit: 25s, timeMin: 5s" + Work.slowToStart(32)));
        jobs.awaitEnd(first, ahead, rigid, flexible);
    }

    private String submitRigid(int round) {
        return jobs.submit(Work.of("rigid" + round, ENDLESS, "nodeList: node1, timeLimit: 10s" + Work.slowToStart(90)));
    }

    /** One job may use the window, one may not, one would run into it, and one is too slow for the gap before it. */
    private void reserve(int round) {
        String name = "soak-window-" + round;
        Instant opens = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 35);
        Instant closes = opens.plusSeconds(45);
        double closing = closes.getEpochSecond() - timeline.epoch();
        ObjectNode manifest = Yaml.mapping("""
                apiVersion: fairlead.dev/v1alpha1
                kind: Reservation
                metadata: {name: %s}
                spec: {nodes: node1, accounts: [%s], startTime: '%s', endTime: '%s'}""".formatted(name, SoakPolicy.GUESTS, opens, closes));
        reserving = true;
        Jobs.create(RESERVATIONS, manifest);
        Jobs.retried(() -> {
            String state =
                    Api.get(RESERVATIONS + "/" + name).at("/status/state").asText();
            if (!List.of("Upcoming", "Active", "Ended").contains(state)) {
                throw new IllegalStateException("reservation " + name + " has the state '" + state + "'");
            }
        });
        timeline.reservations()
                .add(new Timeline.Reservation(
                        name,
                        "node1",
                        SoakPolicy.GUESTS,
                        Uptime.now(),
                        opens.getEpochSecond() - timeline.epoch(),
                        closing));
        String rigid = submitRigid(round);
        String inside = "gres: [gpu:1], reservation: " + name;
        String guest = jobs.submit(Work.of("guest" + round, ENDLESS, inside + ", account: " + SoakPolicy.GUESTS));
        String stranger = jobs.submit(Work.of("stranger" + round, 2, inside));
        String outsider = jobs.submit(Work.of("outsider" + round, 2, "gres: [gpu:h100:1]"));
        Uptime.pause(Math.max(0, closing - Uptime.now()));
        reserving = false;
        cancelUnlessEnded(stranger);
        Jobs.await(
                guest + " ends, or says that it has missed the window",
                () -> jobs.hasEnded(guest) || jobs.says(guest, "reason", "ReservationDeleted"));
        cancelUnlessEnded(guest);
        jobs.awaitEnd(rigid, outsider);
        Jobs.retried(() -> Api.delete(RESERVATIONS + "/" + name));
    }

    private void awaitAttempt(String job) {
        Jobs.await(job + " gets its nodes", () -> jobs.status(job).has("lastAttempt") || jobs.hasEnded(job));
    }

    private void cancelUnlessEnded(String job) {
        if (!jobs.hasEnded(job)) {
            jobs.request(job, "cancel");
            jobs.awaitEnd(job);
        }
    }

    private void letFinish(String job) {
        try {
            Files.createFile(records.resolve(job + ".finish"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
