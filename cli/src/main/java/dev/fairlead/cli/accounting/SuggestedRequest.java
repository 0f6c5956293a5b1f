package dev.fairlead.cli.accounting;

import dev.fairlead.api.live.JobDetail.Share;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.MeasuredUsage.Card;
import dev.fairlead.api.live.MeasuredUsage.Rank;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What to ask for to run a job again: what its busiest pod used and a quarter more, or twice what it ran out of. A run
 * that was cut short says nothing of the rest, and no suggestion rests on what was not measured.
 */
record SuggestedRequest(String request, List<String> notes) {
    private static final double MARGIN = 1.25;
    private static final long MIB = 1 << 20;

    /** A script shares its memory with the agent and with srun, which are not measured with it. */
    private static final long AGENT_MIB = 128;

    static Optional<SuggestedRequest> of(JobFacts job) {
        List<Share> shares = job.detail().shares();
        // sbatch's options describe pods that are all alike, which those of a workload or of components need not be.
        boolean alike = job.row().workload() == null && shares.stream().allMatch(share -> share.component() == null);
        SlurmState state = job.row().state();
        if (state == SlurmState.OUT_OF_MEMORY && alike) {
            long had = shares.stream().mapToLong(Share::memoryMiB).max().orElse(0);
            return only("--mem=" + memory(2 * had), "It ran out of memory, so this is twice what it had.");
        } else if (state == SlurmState.TIMEOUT) {
            long had = Objects.requireNonNullElse(job.row().timeLimit(), job.elapsed());
            return only("--time=" + time(2 * had), "It ran out of time, so this is twice what it had.");
        }
        List<Rank> ranks = job.row().measured().map(MeasuredUsage::ranks).orElse(List.of());
        if (state != SlurmState.COMPLETED || ranks.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(alike ? asOptions(job, ranks) : forEachPod(job, ranks));
    }

    private static Optional<SuggestedRequest> only(String option, String note) {
        return Optional.of(new SuggestedRequest(option, List.of(note)));
    }

    private static SuggestedRequest asOptions(JobFacts job, List<Rank> ranks) {
        List<String> options = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        cpusPerTask(job, ranks).ifPresent(cpus -> options.add("--cpus-per-task=" + cpus));
        peakMiB(job, ranks).ifPresent(mib -> options.add("--mem=" + memory(mib)));
        List<Card> cards = ranks.stream().flatMap(rank -> rank.cards().stream()).toList();
        boolean whole = !job.detail().allocated().containsKey(Tres.GRES + "shard")
                && !job.detail().allocated().containsKey(Tres.GRES + "mps");
        if (!cards.isEmpty() && cards.stream().allMatch(card -> card.utilization() != null)) {
            long busy =
                    ranks.stream().mapToLong(SuggestedRequest::busyCards).max().orElseThrow();
            if (busy == 0) {
                notes.add("It did no work on its GPUs, so it may need none.");
            } else if (whole) {
                options.add("--gpus-per-node=" + busy);
                if (cards.size() == 1 && fitsInHalf(cards.getFirst())) {
                    notes.add("It used less than half of its card, so shards may do: see --gres=shard.");
                }
            }
        }
        options.add("--time=" + time(withMargin(job.elapsed())));
        return new SuggestedRequest(String.join(" ", options), notes);
    }

    private static SuggestedRequest forEachPod(JobFacts job, List<Rank> ranks) {
        List<String> parts = new ArrayList<>();
        highest(ranks.stream().map(rank -> cpus(rank, job)).toList()).ifPresent(cpus -> parts.add("cpu: " + cpus));
        peakMiB(job, ranks).ifPresent(mib -> parts.add("memory: " + memory(mib) + "i"));
        parts.add("time limit: " + time(withMargin(job.elapsed())));
        return new SuggestedRequest(
                String.join(", ", parts), List.of("That is for its largest pod, and others may need less."));
    }

    /** Never more than it had, since a job that keeps its CPUs busy need not gain from more. */
    private static OptionalLong cpusPerTask(JobFacts job, List<Rank> ranks) {
        List<@Nullable Long> onEachNode = new ArrayList<>();
        for (Share share : job.detail().shares()) {
            ranks.stream().filter(rank -> rank.node().equals(share.node())).forEach(rank -> {
                Long cpus = cpus(rank, job);
                int tasks = Math.max(1, share.tasks());
                onEachNode.add(
                        cpus == null
                                ? null
                                : Long.valueOf(Math.min(Math.ceilDiv(cpus, tasks), Math.max(1, share.cpus() / tasks))));
            });
        }
        return highest(onEachNode);
    }

    private static @Nullable Long cpus(Rank rank, JobFacts job) {
        Long millis = rank.cpuMillis();
        return millis == null
                ? null
                : Long.valueOf(Math.max(1, Math.ceilDiv(withMargin(millis), 1000 * Math.max(1, job.elapsed()))));
    }

    private static OptionalLong peakMiB(JobFacts job, List<Rank> ranks) {
        long agent = job.option("batch") == null ? 0 : AGENT_MIB;
        OptionalLong peak = highest(ranks.stream().map(Rank::maxRssBytes).toList());
        return peak.isEmpty() ? peak : OptionalLong.of(Math.ceilDiv(withMargin(peak.getAsLong()), MIB) + agent);
    }

    private static long busyCards(Rank rank) {
        return rank.cards().stream()
                .filter(card -> Objects.requireNonNullElse(card.utilization(), 0.0) > 0)
                .count();
    }

    private static boolean fitsInHalf(Card card) {
        Long peak = card.maxMemoryBytes();
        Long all = card.memoryBytes();
        return peak != null
                && all != null
                && withMargin(peak) <= all / 2
                && Objects.requireNonNullElse(card.utilization(), 100.0) < 50;
    }

    /** Empty unless all were measured. */
    private static OptionalLong highest(List<? extends @Nullable Long> figures) {
        long highest = 0;
        for (Long figure : figures) {
            if (figure == null) {
                return OptionalLong.empty();
            }
            highest = Math.max(highest, figure);
        }
        return figures.isEmpty() ? OptionalLong.empty() : OptionalLong.of(highest);
    }

    private static long withMargin(long amount) {
        return (long) Math.ceil(amount * MARGIN);
    }

    /** Rounded up to 128M, and from 4G on to a whole G. */
    private static String memory(long mib) {
        long step = mib > 4096 ? 1024 : 128;
        return Tres.format(Tres.MEMORY, (double) (Math.max(1, Math.ceilDiv(mib, step)) * step));
    }

    /** Rounded up to five minutes. */
    private static String time(long seconds) {
        return Spelling.span(Math.max(1, Math.ceilDiv(seconds, 300)) * 300, "");
    }
}
