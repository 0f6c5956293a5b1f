package dev.fairlead.agent.mpi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.stream.Collectors.joining;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The process that hosts libpmix for one step on one node. It speaks with its {@link PmixProcess} on standard I/O. */
final class PmixServer {
    private static final OutputStream AGENT = takeOutput();

    private final RankLayout layout;
    private final int node;
    private final Libpmix library;
    private final Path folder;

    private PmixServer(RankLayout layout, int node, List<String> libraries) throws IOException {
        this.layout = layout;
        this.node = node;
        this.library = Libpmix.load(libraries, "fairlead." + layout.name());
        Path scratch = Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp"));
        try {
            this.folder = Files.createTempDirectory(Files.isDirectory(scratch) ? scratch : Path.of("/tmp"), "pmix.");
        } catch (IOException failure) {
            throw new IOException("the PMIx server cannot make a folder in TMPDIR: " + failure, failure);
        }
    }

    /** The arguments are the libraries to try. */
    public static void main(String[] arguments) {
        DataInputStream agent = new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        try {
            MpiMessage start = MpiMessage.read(agent);
            new PmixServer(RankLayout.parse(start.text()), start.number(), List.of(arguments)).serve(agent);
        } catch (IOException failure) {
            tell(MpiMessage.abort(-1, 1, String.valueOf(failure.getMessage())));
        }
    }

    /** Whatever the library prints goes to standard error, so that it cannot get among the messages. */
    private static OutputStream takeOutput() {
        try {
            OutputStream pipe = new FileOutputStream("/proc/self/fd/1");
            var _ = NativeCalls.forInt(NativeCalls.ofLibc("dup2"), 2, 1);
            return pipe;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @SuppressWarnings("EmptyCatch") // The agent has gone, which the main thread finds out too.
    private static synchronized void tell(MpiMessage message) {
        try {
            AGENT.write(message.bytes());
        } catch (IOException _) {
        }
    }

    private void serve(DataInputStream agent) throws IOException {
        try {
            PmixCallbacks callbacks = new PmixCallbacks(library, layout.size(), PmixServer::tell);
            start(callbacks);
            for (int rank : layout.nodes().get(node).ranks()) {
                tell(MpiMessage.saying(MpiMessage.Kind.VARIABLES, rank, library.register(rank)));
            }
            while (hasMore(agent)) {
                callbacks.receive(MpiMessage.read(agent));
            }
            // This also removes the shared memory that ranks have asked it to, should they be killed.
            library.require("PMIx_server_finalize");
        } finally {
            try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private static boolean hasMore(DataInputStream in) throws IOException {
        in.mark(1);
        boolean more = in.read() >= 0;
        in.reset();
        return more;
    }

    private void start(PmixCallbacks callbacks) throws IOException {
        Arena arena = Arena.global();
        PmixInfo server = new PmixInfo(arena)
                .string("pmix.srv.nspace", library.namespace() + ".servers")
                .rank("pmix.srv.rank", node)
                .string("pmix.hname", layout.nodes().get(node).name())
                .flag("pmix.fqdn")
                .string("pmix.srvr.tmpdir", folder.toString())
                .string("pmix.sys.tmpdir", folder.toString());
        library.require("PMIx_server_init", callbacks.module(), server.array(), server.count());

        // Given no callback it waits, and returns the handler's number.
        var _ = library.call(
                "PMIx_Register_event_handler",
                arena.allocateFrom(JAVA_INT, Libpmix.LOST_CONNECTION),
                1L,
                NULL,
                0L,
                NativeCalls.pointerTo(callbacks, "connectionLost"),
                NULL,
                NULL);

        try (Arena brief = Arena.ofConfined()) {
            PmixInfo job = job(brief);
            int local = layout.nodes().get(node).ranks().size();
            library.require(
                    "PMIx_server_register_nspace", library.process(0), local, job.array(), job.count(), NULL, NULL);
        }
    }

    /** What a rank may ask about its step. The keys are those of pmix_common.h. */
    private PmixInfo job(Arena arena) {
        List<RankLayout.Node> nodes = layout.nodes();
        List<Integer> local = nodes.get(node).ranks();
        PmixInfo job = new PmixInfo(arena)
                .string("pmix.jobid", layout.name())
                .uint32("pmix.job.size", layout.size())
                .uint32("pmix.univ.size", layout.size())
                .uint32("pmix.max.size", layout.size())
                .string("pmix.nmap", nodes.stream().map(RankLayout.Node::name).collect(joining(",")))
                .string(
                        "pmix.pmap",
                        nodes.stream().map(each -> list(each.ranks())).collect(joining(";")))
                .uint32("pmix.local.size", local.size())
                .uint32("pmix.node.size", local.size())
                .string("pmix.lpeers", list(local))
                .rank("pmix.lldr", local.getFirst())
                .string("pmix.tmpdir", folder.toString())
                .string("pmix.nsdir", folder.toString())
                .flag("pmix.tdir.rmclean");
        for (int place = 0; place < nodes.size(); place++) {
            RankLayout.Node each = nodes.get(place);
            for (int localRank = 0; localRank < each.ranks().size(); localRank++) {
                int rank = each.ranks().get(localRank);
                job.nested(
                        "pmix.pdata",
                        new PmixInfo(arena)
                                .rank("pmix.rank", rank)
                                .rank("pmix.grank", rank)
                                .uint32("pmix.appnum", each.program())
                                .uint16("pmix.lrank", localRank)
                                .uint16("pmix.nrank", localRank)
                                .uint32("pmix.nodeid", place)
                                .string("pmix.hname", each.name()));
            }
        }
        return job;
    }

    private static String list(List<Integer> ranks) {
        return ranks.stream().map(String::valueOf).collect(joining(","));
    }
}
