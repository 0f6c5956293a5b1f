package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Work.ENDLESS;

import java.util.List;

/** As {@link Scenarios}, for other controllers' pods: they are cancelled, reach their limits and are preempted. */
final class WorkloadScenarios {
    /** A Deployment's next pod is likely, but not promised, to run within so many seconds. */
    private static final double SUCCESSOR = 15;

    private static final List<WorkloadKind> KINDS = List.of(
            WorkloadKind.INDEXED_JOB,
            WorkloadKind.DEPLOYMENT,
            WorkloadKind.POD,
            WorkloadKind.JOB,
            WorkloadKind.POD_GROUP);

    /** Each has one pod, since a node holds only one that is so large. */
    private static final List<WorkloadKind> VICTIMS =
            List.of(WorkloadKind.JOB, WorkloadKind.DEPLOYMENT, WorkloadKind.POD);

    private final Jobs jobs;
    private final Workloads workloads;

    WorkloadScenarios(Jobs jobs, Workloads workloads) {
        this.jobs = jobs;
        this.workloads = workloads;
    }

    /** One reaches its limit while one of another kind is cancelled, every third time as soon as it has a job. */
    void stop(int round, String cards) {
        Work overrun =
                Work.of("overrun" + round, ENDLESS, cards + ", timeLimit: 10s").as(kind(round + 1));
        Work dropped = Work.of("dropped" + round, ENDLESS, cards).as(kind(round));
        workloads.submit(overrun);
        workloads.submit(dropped);
        cancel(dropped, round % 3 != 2);
        jobs.awaitEnd(workloads.awaitStandIn(overrun.name(), 0));
        finish(overrun);
        finish(dropped);
    }

    /** Starts a victim that takes this room, and returns it once it runs. */
    Work startVictim(int round, String room) {
        WorkloadKind kind = VICTIMS.get(round % VICTIMS.size());
        Work victim = Work.of("prey" + round, kind == WorkloadKind.DEPLOYMENT ? ENDLESS : 120, room)
                .as(kind);
        jobs.awaitState(workloads.awaitStandIn(workloads.submit(victim), 0), "Running");
        return victim;
    }

    /** Waits for its end, which a Deployment has only once it is deleted. */
    void finish(Work work) {
        if (work.kind() == WorkloadKind.DEPLOYMENT) {
            Jobs.awaitAtMost(
                    SUCCESSOR, () -> jobs.says(workloads.standIns(work.name()).getLast(), "state", "Running"));
            workloads.remove(work.name());
        }
        workloads.awaitEnd(work.name());
    }

    /** A fault may end a Job's stand-in first, and then it is the next that has to be cancelled. */
    private void cancel(Work work, boolean onceItRuns) {
        int index = 0;
        do {
            String job = workloads.awaitStandIn(work.name(), index++);
            if (onceItRuns) {
                jobs.awaitState(job, "Running");
            }
            if (!jobs.hasEnded(job)) {
                jobs.request(job, "cancel");
                jobs.awaitEnd(job);
            }
        } while (work.kind().isJob() && getsAnother(work.name(), index));
    }

    private boolean getsAnother(String name, int standIns) {
        Jobs.await(
                name + " ends or gets another job",
                () -> workloads.hasEnded(name) || workloads.standIns(name).size() > standIns);
        return workloads.standIns(name).size() > standIns;
    }

    private static WorkloadKind kind(int round) {
        return KINDS.get(round % KINDS.size());
    }
}
