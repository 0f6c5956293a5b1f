package dev.fairlead.operator.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fairlead.array.TaskNumbers;
import dev.fairlead.array.TaskSet;
import dev.fairlead.dependency.Predecessor;
import dev.fairlead.translation.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the jobs ended whose objects are gone, so that dependencies on them still resolve. It keeps the most recent. */
public final class EndedJobs {
    private static final int MOST_JOBS = 20_000;
    private static final int MOST_CHARACTERS = 1_000_000;
    private static final Duration PAUSE_PER_JOB = Duration.ofMillis(1);

    /** Arrays with scattered outcomes are forgotten first, or a few would push out everyone's jobs. */
    private static final int LARGE = 1000;

    /**
     * One such job.
     *
     * @param firstTaskId the number of the first of several tasks; if null, it is {@code id}
     * @param expired whether its time to live ran out, as opposed to someone deleting it
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            long id,
            @Nullable Long firstTaskId,
            String namespace,
            String name,
            boolean array,
            String tasks,
            String succeeded,
            String began,
            String removed,
            boolean expired) {

        /** Refuses now what could not be read when a dependency asks for it. */
        public Entry {
            Objects.requireNonNull(namespace, "a job has no namespace");
            Objects.requireNonNull(name, "a job has no name");
            Stream.of(tasks, succeeded).forEach(TaskSet::parse);
            Stream.of(began, removed).forEach(Instant::parse);
        }

        /** For a job that has a number. Tasks that had not ended count as unsuccessful. */
        public static Entry of(Job job, boolean expired, Instant removed) {
            Predecessor fate = job.asPredecessor();
            return new Entry(
                    job.number().orElseThrow(),
                    job.tasks().all().size() > 1
                            ? Long.valueOf(job.taskNumbers().first())
                            : null,
                    job.namespace(),
                    job.name(),
                    fate.array(),
                    fate.tasks().toString(),
                    fate.succeeded().toString(),
                    Objects.requireNonNullElse(fate.began(), removed).toString(),
                    removed.truncatedTo(ChronoUnit.SECONDS).toString(),
                    expired);
        }

        Predecessor asPredecessor() {
            TaskSet all = TaskSet.parse(tasks);
            TaskSet good = TaskSet.parse(succeeded);
            return new Predecessor(array, all, TaskSet.NONE, good, all.minus(good), Instant.parse(began));
        }

        private TaskNumbers taskNumbers() {
            return new TaskNumbers(Objects.requireNonNullElse(firstTaskId, id), TaskSet.parse(tasks));
        }

        private String key() {
            return namespace + "/" + name;
        }

        private int size() {
            return namespace.length() + name.length() + tasks.length() + succeeded.length();
        }
    }

    /** The stored form, oldest first. */
    public record Entries(List<Entry> jobs) {
        public Entries {
            jobs = List.copyOf(jobs);
        }
    }

    private final Document<Entries> document;
    private final SequencedMap<Long, Entry> byId = new LinkedHashMap<>();
    private final NavigableSet<Long> ids = new TreeSet<>();
    private final Map<String, Entry> byName = new HashMap<>();
    private int characters;
    private Instant flushed = Instant.EPOCH;
    private final Set<Entry> unsaved = new HashSet<>();

    public EndedJobs(Document<Entries> document) {
        this.document = document;
        document.load().ifPresent(entries -> entries.jobs().forEach(this::put));
    }

    /** Notes that the job is going. */
    public synchronized void add(Job job, boolean expired, Instant now) {
        if (job.number().isEmpty()) {
            return;
        }
        long id = job.number().getAsLong();
        Entry known = byId.get(id);
        if (known != null && !expired) {
            return;
        }
        Entry entry = Entry.of(job, expired, known == null ? now : Instant.parse(known.removed()));
        if (!entry.equals(known)) {
            put(entry);
            unsaved.add(entry);
        }
    }

    public synchronized Entries entries() {
        return new Entries(List.copyOf(byId.values()));
    }

    /** The number above those of all these jobs and their tasks. */
    public synchronized long firstFreeNumber() {
        return Optional.ofNullable(ids.isEmpty() ? null : byId.get(ids.getLast()))
                .map(last -> last.taskNumbers().end())
                .orElse(1L);
    }

    public synchronized boolean isStored(long id) {
        Entry entry = byId.get(id);
        return entry != null && !unsaved.contains(entry);
    }

    public synchronized Optional<Predecessor> byNumber(long number) {
        return Optional.ofNullable(ids.floor(number))
                .map(byId::get)
                .flatMap(job -> job.asPredecessor().numbered(number, job.id(), job.taskNumbers()));
    }

    /**
     * The last job of that name, for a dependent submitted at the given time. One that had been deleted by then does
     * not count: a pipeline that is deleted and applied again must wait for its new jobs.
     */
    public synchronized Optional<Predecessor> byName(String namespace, String name, Instant submitted) {
        return Optional.ofNullable(byName.get(namespace + "/" + name))
                .filter(entry ->
                        entry.expired() || Instant.parse(entry.removed()).isAfter(submitted))
                .map(Entry::asPredecessor);
    }

    /**
     * Stores what has been added. One thread calls this. Each write is of the whole list, so jobs that have expired, and
     * stay in the cluster until they are stored, are gathered for longer as the list grows.
     */
    public void flush(Instant now) {
        Entries entries;
        Set<Entry> saving;
        synchronized (this) {
            Instant due = flushed.plus(PAUSE_PER_JOB.multipliedBy(byId.size()).truncatedTo(ChronoUnit.SECONDS));
            if (unsaved.isEmpty() || (now.isBefore(due) && unsaved.stream().allMatch(Entry::expired))) {
                return;
            }
            saving = Set.copyOf(unsaved);
            entries = entries();
        }
        document.save(entries);
        flushed = now;
        synchronized (this) {
            unsaved.removeAll(saving);
        }
    }

    private void put(Entry entry) {
        forget(entry.id());
        byId.put(entry.id(), entry);
        ids.add(entry.id());
        byName.put(entry.key(), entry);
        characters += entry.size();
        if (byId.size() > MOST_JOBS) {
            forget(byId.firstEntry().getKey());
        }
        while (characters > MOST_CHARACTERS && byId.size() > 1) {
            forget(byId.values().stream()
                    .filter(other -> other.size() > LARGE && other.id() != entry.id())
                    .findFirst()
                    .orElse(byId.firstEntry().getValue())
                    .id());
        }
    }

    private void forget(long id) {
        Entry entry = byId.remove(id);
        if (entry != null) {
            ids.remove(id);
            byName.remove(entry.key(), entry);
            characters -= entry.size();
        }
    }
}
