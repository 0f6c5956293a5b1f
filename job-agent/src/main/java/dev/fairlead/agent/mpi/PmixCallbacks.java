package dev.fairlead.agent.mpi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * What libpmix asks of its host, turned into messages for srun and completed by the answers. The library calls these
 * methods on its own thread, with the arguments of {@code pmix_server_module_t}.
 */
@SuppressWarnings("restricted")
final class PmixCallbacks {
    /** More than any version has. A null entry makes the library refuse that request. */
    private static final int MODULE_ENTRIES = 64;

    private static final int LOG_ENTRY = 17;
    private static final int JOB_CONTROL_ENTRY = 19;

    /** What is awaited from srun. */
    private record Subject(MpiMessage.Kind kind, int rank, String ranks) {}

    private record Callback(MemorySegment function, MemorySegment argument) {}

    private final Libpmix library;
    private final int size;
    private final Consumer<MpiMessage> agent;
    private final Map<Subject, Queue<Callback>> awaited = new ConcurrentHashMap<>();
    private final StringBuilder fenceData = new StringBuilder();
    private final MemorySegment onFetched;

    PmixCallbacks(Libpmix library, int size, Consumer<MpiMessage> agent) {
        this.library = library;
        this.size = size;
        this.agent = agent;
        this.onFetched = NativeCalls.pointerTo(this, "fetched");
    }

    MemorySegment module() {
        MemorySegment module = Arena.global().allocate(ADDRESS, MODULE_ENTRIES);
        List<String> first = List.of("connected", "finalized", "abort", "fence", "fetch");
        for (int place = 0; place < first.size(); place++) {
            module.setAtIndex(ADDRESS, place, NativeCalls.pointerTo(this, first.get(place)));
        }
        module.setAtIndex(ADDRESS, LOG_ENTRY, NativeCalls.pointerTo(this, "log"));
        module.setAtIndex(ADDRESS, JOB_CONTROL_ENTRY, NativeCalls.pointerTo(this, "control"));
        return module;
    }

    /** One thread calls this. */
    void receive(MpiMessage message) {
        int rank = message.rank();
        switch (message.kind()) {
            case FINALIZED ->
                take(message).ifPresent(next -> NativeCalls.callBack(next.function, Libpmix.SUCCESS, next.argument));
            case FENCE_PART -> fenceData.append(message.data());
            case FENCE -> {
                take(message).ifPresent(next -> deliver(next, Libpmix.SUCCESS, fenceData + message.data()));
                fenceData.setLength(0);
            }
            case FETCH -> {
                // The pointer that comes back with the data holds who asks, and about whom.
                MemorySegment question = MemorySegment.ofAddress(((long) message.number() << 32) | rank);
                int status = library.call("PMIx_server_dmodex_request", library.process(rank), onFetched, question);
                if (status != Libpmix.SUCCESS) {
                    fetched(status, NULL, 0, question);
                }
            }
            case FETCHED ->
                take(MpiMessage.about(MpiMessage.Kind.FETCH, rank))
                        .ifPresent(next -> deliver(next, Integer.parseInt(message.text()), message.data()));
            default -> throw new IllegalArgumentException("unexpected " + message.kind());
        }
    }

    int connected(MemorySegment process, MemorySegment object, MemorySegment callback, MemorySegment argument) {
        agent.accept(MpiMessage.about(MpiMessage.Kind.JOINED, Libpmix.rank(process)));
        return Libpmix.OPERATION_SUCCEEDED;
    }

    int finalized(MemorySegment process, MemorySegment object, MemorySegment callback, MemorySegment argument) {
        return ask(MpiMessage.about(MpiMessage.Kind.FINALIZED, Libpmix.rank(process)), callback, argument);
    }

    /** Never calls back, so that the rank waits to be ended with the others. */
    int abort(
            MemorySegment process,
            MemorySegment object,
            int status,
            MemorySegment text,
            MemorySegment victims,
            long victimCount,
            MemorySegment callback,
            MemorySegment argument) {
        agent.accept(MpiMessage.abort(Libpmix.rank(process), status, "has aborted"));
        return Libpmix.SUCCESS;
    }

    int fence(
            MemorySegment processes,
            long count,
            MemorySegment info,
            long infoCount,
            MemorySegment data,
            long length,
            MemorySegment callback,
            MemorySegment argument) {
        List<Integer> ranks = Libpmix.ranks(processes, count);
        if (!library.areOwn(processes, count) || ranks.stream().anyMatch(rank -> rank >= size)) {
            return Libpmix.NOT_FOUND;
        }
        String who = ranks.stream().anyMatch(rank -> rank < 0)
                ? ""
                : ranks.stream().sorted().map(String::valueOf).collect(joining(","));
        return ask(
                new MpiMessage(MpiMessage.Kind.FENCE, 0, MpiMessage.OF_PMIX, who, read(data, length)),
                callback,
                argument);
    }

    /** A rank wants what one on another node has published, and no fence has brought it. */
    int fetch(MemorySegment process, MemorySegment info, long count, MemorySegment callback, MemorySegment argument) {
        int rank = Libpmix.rank(process);
        return library.areOwn(process, 1) && rank >= 0 && rank < size
                ? ask(MpiMessage.about(MpiMessage.Kind.FETCH, rank), callback, argument)
                : Libpmix.NOT_FOUND;
    }

    void fetched(int status, MemorySegment data, long length, MemorySegment question) {
        agent.accept(new MpiMessage(
                MpiMessage.Kind.FETCHED,
                (int) question.address(),
                (int) (question.address() >> 32),
                Integer.toString(status),
                read(data, length)));
    }

    /** Open MPI leaves the printing of its warnings and errors to its launcher. */
    void log(
            MemorySegment process,
            MemorySegment data,
            long count,
            MemorySegment directives,
            long directiveCount,
            MemorySegment callback,
            MemorySegment argument) {
        for (String text : PmixInfo.strings(data, count, Set.of("pmix.log.stderr", "pmix.log.stdout"))) {
            agent.accept(MpiMessage.saying(MpiMessage.Kind.NOTICE, Libpmix.rank(process), text.stripTrailing()));
        }
        // The library holds a lock now that its callback takes.
        Thread.ofPlatform().daemon().start(() -> NativeCalls.callBack(callback, Libpmix.SUCCESS, argument));
    }

    /** The library itself takes requests to remove files after a rank's end, but only if the host has this entry. */
    int control(
            MemorySegment process,
            MemorySegment targets,
            long targetCount,
            MemorySegment directives,
            long directiveCount,
            MemorySegment callback,
            MemorySegment argument) {
        return Libpmix.NOT_SUPPORTED;
    }

    /** A {@code pmix_notification_fn_t}. */
    void connectionLost(
            long handler,
            int status,
            MemorySegment process,
            MemorySegment info,
            long infoCount,
            MemorySegment results,
            long resultCount,
            MemorySegment callback,
            MemorySegment argument) {
        if (process.address() != 0 && library.areOwn(process, 1)) {
            agent.accept(MpiMessage.about(MpiMessage.Kind.LOST, Libpmix.rank(process)));
        }
        NativeCalls.callBack(callback, Libpmix.SUCCESS, NULL, 0L, NULL, NULL, argument);
    }

    private int ask(MpiMessage message, MemorySegment callback, MemorySegment argument) {
        waitingFor(message).add(new Callback(callback, argument));
        agent.accept(message);
        return Libpmix.SUCCESS;
    }

    private Optional<Callback> take(MpiMessage answer) {
        return Optional.ofNullable(waitingFor(answer).poll());
    }

    private Queue<Callback> waitingFor(MpiMessage message) {
        return awaited.computeIfAbsent(
                new Subject(message.kind(), message.rank(), message.text()), _ -> new ConcurrentLinkedQueue<>());
    }

    /** The library frees the copy when it has done with it. */
    private static void deliver(Callback callback, int status, String data) {
        long length = data.length();
        MemorySegment copy = length == 0
                ? NULL
                : NativeCalls.forPointer(NativeCalls.ofLibc("malloc"), length)
                        .reinterpret(length)
                        .copyFrom(MemorySegment.ofArray(data.getBytes(ISO_8859_1)));
        NativeCalls.callBack(
                callback.function, status, copy, length, callback.argument, NativeCalls.ofLibc("free"), copy);
    }

    private static String read(MemorySegment data, long length) {
        return length == 0 ? "" : new String(data.reinterpret(length).toArray(JAVA_BYTE), ISO_8859_1);
    }
}
