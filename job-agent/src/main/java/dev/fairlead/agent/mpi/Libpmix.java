package dev.fairlead.agent.mpi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.stream.IntStream;

/** The server's side of the image's libpmix, for one namespace. */
@SuppressWarnings("restricted")
final class Libpmix {
    static final int SUCCESS = 0;
    static final int NOT_FOUND = -46;
    static final int NOT_SUPPORTED = -47;
    static final int LOST_CONNECTION = -61;

    /** Done, and no callback will follow. */
    static final int OPERATION_SUCCEEDED = -157;

    /** A {@code pmix_proc_t} is a namespace and then a rank. */
    private static final long RANK_AT = 256;

    private static final long PROC_SIZE = 260;

    private final SymbolLookup library;
    private final String namespace;

    private Libpmix(SymbolLookup library, String namespace) {
        this.library = library;
        this.namespace = namespace;
    }

    /** The first of these that loads. */
    static Libpmix load(List<String> files, String namespace) throws IOException {
        IllegalArgumentException last = null;
        for (String file : files) {
            try {
                return new Libpmix(SymbolLookup.libraryLookup(file, Arena.global()), namespace);
            } catch (IllegalArgumentException failure) {
                last = failure;
            }
        }
        throw new IOException("no libpmix could be loaded (tried " + String.join(", ", files) + ")", last);
    }

    String namespace() {
        return namespace;
    }

    /** Returns the function's status. */
    int call(String function, Object... arguments) {
        return NativeCalls.forInt(library.findOrThrow(function), arguments);
    }

    void require(String function, Object... arguments) throws IOException {
        if (library.find(function).isEmpty()) {
            throw new IOException("the PMIx library has no " + function);
        }
        int status = call(function, arguments);
        if (status != SUCCESS && status != OPERATION_SUCCEEDED) {
            throw new IOException(function + " has failed with "
                    + NativeCalls.string(NativeCalls.forPointer(library.findOrThrow("PMIx_Error_string"), status)));
        }
    }

    /** Admits a rank, and returns the variables that lead it here, as {@code env -0} prints them. */
    String register(int rank) throws IOException {
        MemorySegment process = process(rank);
        int user = NativeCalls.forInt(NativeCalls.ofLibc("geteuid"));
        int group = NativeCalls.forInt(NativeCalls.ofLibc("getegid"));
        require("PMIx_server_register_client", process, user, group, NULL, NULL, NULL);

        MemorySegment result = Arena.ofAuto().allocate(ADDRESS);
        require("PMIx_server_setup_fork", process, result);
        MemorySegment entries = result.get(ADDRESS, 0).reinterpret(Long.MAX_VALUE);
        StringBuilder variables = new StringBuilder();
        for (long place = 0; entries.getAtIndex(ADDRESS, place).address() != 0; place++) {
            variables
                    .append(NativeCalls.string(entries.getAtIndex(ADDRESS, place)))
                    .append('\0');
        }
        return variables.toString();
    }

    MemorySegment process(int rank) {
        MemorySegment process = Arena.ofAuto().allocate(PROC_SIZE, 4);
        process.setString(0, namespace);
        process.set(JAVA_INT, RANK_AT, rank);
        return process;
    }

    /** Whether an array of processes has only this namespace's. */
    boolean areOwn(MemorySegment processes, long count) {
        MemorySegment all = processes.reinterpret(count * PROC_SIZE);
        return IntStream.range(0, (int) count)
                .allMatch(place -> all.getString(place * PROC_SIZE).equals(namespace));
    }

    /** A negative rank stands for several. */
    static List<Integer> ranks(MemorySegment processes, long count) {
        MemorySegment all = processes.reinterpret(count * PROC_SIZE);
        return IntStream.range(0, (int) count)
                .mapToObj(place -> all.get(JAVA_INT, place * PROC_SIZE + RANK_AT))
                .toList();
    }

    static int rank(MemorySegment process) {
        return ranks(process, 1).getFirst();
    }
}
