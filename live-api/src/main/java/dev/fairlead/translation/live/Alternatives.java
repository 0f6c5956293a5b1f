package dev.fairlead.translation.live;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.policy.Route;
import dev.fairlead.request.Cards;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Memory;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.WaitingJob;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** Finds the smaller requests with which a waiting job would start now. Each lowers one option and keeps the others. */
final class Alternatives {
    private final BatchJob job;
    private final WaitingJob waiting;
    private final Moment moment;
    private final Trials trials;

    Alternatives(BatchJob job, WaitingJob waiting, Moment moment, Trials trials) {
        this.job = job;
        this.waiting = waiting;
        this.moment = moment;
        this.trials = trials;
    }

    List<Explanation.Alternative> find() {
        Route route = waiting.routes().getFirst();
        // No one option of sbatch gives the size of a job of pod sets.
        if (!route.podSets().isEmpty()) {
            return lessTime(route.timeLimit()).stream().toList();
        }
        Demand demand = route.demand();
        return Stream.of(
                        lessTime(route.timeLimit()),
                        fewerNodes(demand.minNodes()),
                        fewerCards(demand.cards()),
                        fewerCpus(demand.cpusPerTask()),
                        lessMemory(demand.memory()))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Explanation.Alternative> lessTime(TimeLimit asked) {
        String option = job.getSpec().workload == null ? "--time=" : "the annotation " + WorkloadAnnotations.TIME + "=";
        return startWith(spec -> spec.timeMin = new IntOrString(1))
                .filter(start -> asked.exceeds(start.timeLimit()))
                .map(start -> alternative(
                        option + TimeLimit.ofMinutes(start.timeLimit().seconds() / 60), start));
    }

    private Optional<Explanation.Alternative> fewerNodes(int asked) {
        return largest(asked, nodes -> "--nodes=" + nodes, (spec, nodes) -> spec.nodes = new IntOrString(nodes));
    }

    private Optional<Explanation.Alternative> fewerCards(Cards asked) {
        if (asked.counts().size() != 1 || asked.per() == Cards.Per.TASK) {
            return Optional.empty();
        }
        Gres cards = asked.counts().getFirst();
        String type = cards.type() == null ? "" : cards.type() + ":";
        boolean inAll = asked.per() == Cards.Per.JOB;
        String prefix = inAll ? "--gpus=" + type : "--gres=" + cards.name() + ":" + type;
        return largest((int) cards.count(), count -> prefix + count, (spec, count) -> {
            spec.gpus = inAll ? new IntOrString(type + count) : null;
            spec.gpusPerNode = null;
            Stream<String> others =
                    spec.gres.stream().filter(gres -> !Gres.parse(gres).name().equals(cards.name()));
            spec.gres = Stream.concat(others, inAll ? Stream.empty() : Stream.of(cards.name() + ":" + type + count))
                    .toList();
        });
    }

    private Optional<Explanation.Alternative> fewerCpus(int asked) {
        return largest(asked, cpus -> "--cpus-per-task=" + cpus, (spec, cpus) -> spec.cpusPerTask = cpus);
    }

    private Optional<Explanation.Alternative> lessMemory(Memory asked) {
        if (asked.per() != Memory.Per.NODE) {
            return Optional.empty();
        }
        return largest(
                (int) (asked.mib() >> 10),
                gib -> "--mem=" + gib + "G",
                (spec, gib) -> spec.memory = new IntOrString(gib + "Gi"));
    }

    /** The most below what it asks for with which the job would start now, by bisection. */
    private Optional<Explanation.Alternative> largest(
            int asked, IntFunction<String> option, ObjIntConsumer<BatchJobSpec> change) {
        Optional<Explanation.Alternative> best = Optional.empty();
        for (int fits = 0, fails = asked; fails - fits > 1; ) {
            int tried = fits == 0 ? 1 : (fits + fails) >>> 1;
            Optional<Decision.Start> start = startWith(spec -> change.accept(spec, tried));
            if (start.isPresent()) {
                best = Optional.of(alternative(option.apply(tried), start.get()));
                fits = tried;
            } else {
                fails = tried;
            }
        }
        return best;
    }

    private Optional<Decision.Start> startWith(Consumer<BatchJobSpec> change) {
        BatchJob copy = Serialization.clone(job);
        change.accept(copy.getSpec());
        return trials.startsNow(waiting, copy, moment);
    }

    private static Explanation.Alternative alternative(String option, Decision.Start start) {
        return new Explanation.Alternative(
                option, HostList.compress(start.allocation().nodeNames()));
    }
}
