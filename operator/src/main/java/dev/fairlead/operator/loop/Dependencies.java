package dev.fairlead.operator.loop;

import dev.fairlead.array.TaskSet;
import dev.fairlead.dependency.Deadlocks;
import dev.fairlead.dependency.Dependency;
import dev.fairlead.dependency.Predecessor;
import dev.fairlead.dependency.Readiness;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.policy.Member;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dependencies of waiting jobs on others, present and gone. Each is evaluated again when a job that it names changes. */
final class Dependencies {
    /**
     * How far a job's dependencies are met.
     *
     * @param byVariant by the tasks of each variant that has a dependency to wait for
     * @param nextChange when a delay ends, if one is running
     */
    record Progress(
            Map<TaskSet, Readiness> byVariant, @Nullable Instant nextChange) {}

    private record Name(String namespace, String name) {}

    /** What the jobs of one singleton dependency have in common. */
    private record Namesakes(String jobName, Member owner) {
        static Namesakes of(Job job) {
            return new Namesakes(job.jobName(), job.owner());
        }
    }

    private final NavigableMap<Long, QueuedJob> byNumber;
    private final EndedJobs ended;
    private final Map<Name, QueuedJob> byName = new HashMap<>();
    private final Set<Name> unnumbered = new HashSet<>();
    private final Map<Namesakes, NavigableSet<Long>> unfinished = new HashMap<>();

    private final NavigableMap<Long, Set<QueuedJob>> onNumber = new TreeMap<>();
    private final Map<Name, Set<QueuedJob>> onName = new HashMap<>();
    private final Map<Namesakes, Set<QueuedJob>> onNamesakes = new HashMap<>();

    private final Map<QueuedJob, Progress> progress = new HashMap<>();
    private final Set<QueuedJob> stale = new LinkedHashSet<>();
    private final DependencyCycles cycles = new DependencyCycles();

    Dependencies(NavigableMap<Long, QueuedJob> byNumber, EndedJobs ended) {
        this.byNumber = byNumber;
        this.ended = ended;
    }

    /** A job that has no number yet hides an earlier one of its name all the same. */
    void arrived(Job job) {
        unnumbered.add(nameOf(job));
    }

    void leftUnnumbered(Job job) {
        unnumbered.remove(nameOf(job));
        stale.addAll(onName.getOrDefault(nameOf(job), Set.of()));
    }

    void added(QueuedJob job) {
        unnumbered.remove(nameOf(job.job()));
        byName.put(nameOf(job.job()), job);
        index(job, job.job(), true);
        wakeDependentsOf(job, job.job());
    }

    void updated(QueuedJob job, Job before) {
        index(job, before, false);
        index(job, job.job(), true);
        if (!before.asPredecessor().equals(job.job().asPredecessor())
                || !before.owner().equals(job.job().owner())
                || !before.jobName().equals(job.job().jobName())) {
            wakeDependentsOf(job, before);
            wakeDependentsOf(job, job.job());
        }
    }

    void removed(QueuedJob job) {
        byName.remove(nameOf(job.job()), job);
        index(job, job.job(), false);
        wakeDependentsOf(job, job.job());
        stale.remove(job);
        progress.remove(job);
        cycles.remove(job);
    }

    /** Evaluates the dependencies of these jobs, and of those whose predecessors have changed. Returns the latter. */
    Set<QueuedJob> evaluate(Collection<QueuedJob> changed, Instant now) {
        Set<QueuedJob> others = new LinkedHashSet<>(stale);
        stale.clear();
        Stream.concat(changed.stream(), others.stream()).forEach(job -> evaluate(job, now));
        others.addAll(cycles.search());
        return others;
    }

    /** Empty for a job without a dependency, or whose dependency was met. */
    Optional<Progress> of(QueuedJob job) {
        return cycles.chainFrom(job)
                .map(chain -> new Readiness(
                        TaskSet.NONE, job.waiting(), "Its dependencies lead into a cycle: " + chain + "."))
                .map(never -> new Progress(Map.of(job.job().variantTasks(), never), null))
                .or(() -> Optional.ofNullable(progress.get(job)));
    }

    private void evaluate(QueuedJob job, Instant now) {
        if (job.job().terms().dependency() == null && !job.job().hasUpdatedDependency()) {
            return;
        }
        cycles.remove(job);
        progress.remove(job);
        TaskSet met = job.job().dependencyMet();
        TaskSet open = job.waiting().minus(met);
        View view = new View(job);
        Map<TaskSet, Readiness> byVariant = new HashMap<>();
        NavigableSet<Instant> delays = new TreeSet<>();
        for (Job variant : job.job().variants()) {
            Dependency dependency = variant.terms().dependency();
            TaskSet tasks = open.and(variant.variantTasks());
            if (dependency == null || tasks.isEmpty()) {
                continue;
            }
            Readiness found = Readiness.of(dependency, tasks, view, now);
            byVariant.put(
                    variant.variantTasks(), new Readiness(found.ready().plus(met), found.never(), found.obstacle()));
            view.endOfDelay(dependency, now).ifPresent(delays::add);
            if (found.ready().isEmpty() && job.hasNeverRun() && !job.job().hasVariants()) {
                noteAwaited(job, dependency, view);
            }
        }
        if (!byVariant.isEmpty()) {
            progress.put(job, new Progress(byVariant, delays.isEmpty() ? null : delays.getFirst()));
        }
    }

    private void noteAwaited(QueuedJob job, Dependency dependency, View view) {
        List<QueuedJob> awaited = dependency.terms().stream()
                .flatMap(term -> view.awaited(term).stream())
                .toList();
        // One of several alternatives may be a job that is yet to be submitted.
        if (!dependency.any() || awaited.size() == dependency.terms().size()) {
            cycles.add(job, new Deadlocks.Waits<>(awaited, dependency.any()));
        }
    }

    /** Enters one version of the job in the indexes, or takes it out. */
    private void index(QueuedJob queued, Job job, boolean present) {
        if (job.state().isFinal()) {
            return;
        }
        set(unfinished, Namesakes.of(job), queued.number, present, TreeSet::new);
        job.variants().forEach(variant -> index(queued, job, variant.terms().dependency(), present));
    }

    private void index(QueuedJob queued, Job job, @Nullable Dependency dependency, boolean present) {
        for (Dependency.Term term : dependency == null ? List.<Dependency.Term>of() : dependency.terms()) {
            if (term.type() == Dependency.Type.SINGLETON) {
                set(onNamesakes, Namesakes.of(job), queued, present, LinkedHashSet::new);
            } else if (isNumber(term.job())) {
                set(onNumber, Long.valueOf(term.job()), queued, present, LinkedHashSet::new);
            } else {
                set(onName, new Name(job.namespace(), term.job()), queued, present, LinkedHashSet::new);
            }
        }
    }

    private void wakeDependentsOf(QueuedJob queued, Job job) {
        onNumber.subMap(queued.number, queued.number + Arrivals.numbersFor(job))
                .values()
                .forEach(stale::addAll);
        stale.addAll(onName.getOrDefault(nameOf(job), Set.of()));
        // Each waits for the first of its namesakes, so the others' changes mean nothing to it.
        NavigableSet<Long> namesakes = unfinished.get(Namesakes.of(job));
        if (namesakes != null && namesakes.lower(queued.number) == null) {
            stale.addAll(onNamesakes.getOrDefault(Namesakes.of(job), Set.of()));
        }
    }

    private static <K, V, S extends Set<V>> void set(
            Map<K, S> index, K key, V value, boolean present, Supplier<S> empty) {
        S values = index.computeIfAbsent(key, _ -> empty.get());
        if (present) {
            values.add(value);
        } else {
            values.remove(value);
        }
        if (values.isEmpty()) {
            index.remove(key);
        }
    }

    private static Name nameOf(Job job) {
        return new Name(job.namespace(), job.name());
    }

    private static boolean isNumber(String reference) {
        return reference.length() < 18 && reference.chars().allMatch(Character::isDigit);
    }

    private final class View implements Readiness.Jobs {
        private final QueuedJob dependent;

        View(QueuedJob dependent) {
            this.dependent = dependent;
        }

        @Override
        public Optional<Predecessor> find(String reference) {
            if (unnumbered.contains(new Name(dependent.job().namespace(), reference)) && !isNumber(reference)) {
                return Optional.empty();
            }
            if (!isNumber(reference)) {
                return present(reference)
                        .map(job -> job.job().asPredecessor())
                        .or(() -> ended.byName(
                                dependent.job().namespace(),
                                reference,
                                dependent.job().submitted()));
            }
            long number = Long.parseLong(reference);
            return Optional.ofNullable(byNumber.floorEntry(number))
                    .map(Map.Entry::getValue)
                    .flatMap(queued -> queued.job()
                            .asPredecessor()
                            .numbered(number, queued.number, queued.job().taskNumbers(queued.number)))
                    .or(() -> ended.byNumber(number));
        }

        @Override
        public Optional<String> unfinishedNamesake() {
            return namesake().map(job -> Long.toString(job.number));
        }

        Optional<Instant> endOfDelay(Dependency dependency, Instant now) {
            return dependency.terms().stream()
                    .filter(term -> term.type() == Dependency.Type.AFTER)
                    .flatMap(term ->
                            find(term.job()).map(Predecessor::began).map(began -> began.plus(term.delay())).stream())
                    .filter(now::isBefore)
                    .min(Instant::compareTo);
        }

        Optional<QueuedJob> awaited(Dependency.Term term) {
            return term.type() == Dependency.Type.SINGLETON ? namesake() : present(term.job());
        }

        private Optional<QueuedJob> namesake() {
            return Optional.ofNullable(unfinished.get(Namesakes.of(dependent.job())))
                    .map(NavigableSet::getFirst)
                    .filter(first -> first < dependent.number)
                    .map(byNumber::get);
        }

        private Optional<QueuedJob> present(String reference) {
            return Optional.ofNullable(
                    isNumber(reference)
                            ? byNumber.get(Long.valueOf(reference))
                            : byName.get(new Name(dependent.job().namespace(), reference)));
        }
    }
}
