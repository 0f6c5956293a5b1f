package dev.fairlead.agent.mpi;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/** Serves one caller of a step's PMI port: finds out which rank it is and which version it speaks, and reports its end. */
final class PmiConnection implements Runnable {
    private static final byte[] PMIX_GREETING = {-1, -1, -1, -1};
    private static final int NOBODY = -1;

    private final SocketChannel socket;
    private final PmiServer server;
    private final String withoutPmix;
    private final InputStream in;
    private final OutputStream out;
    private int rank = NOBODY;
    private boolean version2;

    /** {@code withoutPmix} is the advice for a caller that speaks PMIx. */
    PmiConnection(SocketChannel socket, PmiServer server, String withoutPmix) {
        this.socket = socket;
        this.server = server;
        this.withoutPmix = withoutPmix;
        this.in = new BufferedInputStream(Channels.newInputStream(socket), 2048);
        this.out = Channels.newOutputStream(socket);
    }

    @Override
    public void run() {
        try (socket) {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
            if (speaksPmix()) {
                server.tell(MpiMessage.abort(NOBODY, 1, "the program needs PMIx, as Open MPI does: " + withoutPmix));
                // Left without an answer, it waits, and does not go on alone.
                in.transferTo(OutputStream.nullOutputStream());
            } else {
                greet();
                serve();
            }
        } catch (IOException | InterruptedException failure) {
            if (rank != NOBODY) {
                lost(failure);
            }
        }
    }

    private boolean speaksPmix() throws IOException {
        in.mark(PMIX_GREETING.length);
        byte[] first = in.readNBytes(PMIX_GREETING.length);
        in.reset();
        return Arrays.equals(first, PMIX_GREETING);
    }

    /** Both versions open with a line of version 1. */
    private void greet() throws IOException {
        PmiCommand first = PmiCommand.readVersion1(in);
        if (first.name().equals("initack")) {
            rank = server.join(first.get("pmiid"));
            send(PmiCommand.named("initack"));
            send(PmiCommand.named("set").with("size", server.layout().size()));
            send(PmiCommand.named("set").with("rank", rank));
            send(PmiCommand.named("set").with("debug", 0));
        } else if (asksForVersion2(first)) {
            changeToVersion2();
            PmiCommand second = PmiCommand.readVersion2(in);
            // Slurm's libpmi2 has its own name for PMI_ID.
            rank = server.join(second.get(second.get("srcid").isEmpty() ? "pmirank" : "srcid"));
            send(new Pmi2Requests(server, rank).welcome(second));
        }
    }

    private void serve() throws IOException, InterruptedException {
        while (rank != NOBODY) {
            PmiCommand request = version2 ? PmiCommand.readVersion2(in) : PmiCommand.readVersion1(in);
            if (asksForVersion2(request)) {
                changeToVersion2();
            } else if (request.name().equals("abort")) {
                server.tell(MpiMessage.abort(rank, request.exitCode(), "has aborted"));
            } else if (version2 || Pmi1Requests.wantsAnswer(request)) {
                PmiCommand answer = version2
                        ? new Pmi2Requests(server, rank).answer(request)
                        : new Pmi1Requests(server).answer(request);
                if (request.name().equals("finalize")) {
                    // Before the answer, so that srun hears of this before it hears of the task's end.
                    server.tell(MpiMessage.about(MpiMessage.Kind.FINALIZED, rank));
                    server.disconnect(rank);
                    rank = NOBODY;
                }
                send(answer);
            }
        }
    }

    private static boolean asksForVersion2(PmiCommand request) {
        return request.name().equals("init") && request.get("pmi_version").equals("2");
    }

    private void changeToVersion2() throws IOException {
        send(PmiCommand.named("response_to_init")
                .with("pmi_version", 2)
                .with("pmi_subversion", 0)
                .with("rc", 0));
        version2 = true;
    }

    private void send(PmiCommand answer) throws IOException {
        out.write(version2 ? answer.asVersion2() : answer.asVersion1());
    }

    private void lost(Exception failure) {
        if (failure instanceof ProtocolException) {
            server.tell(MpiMessage.abort(rank, 1, "cannot be understood: " + failure.getMessage()));
        } else {
            server.tell(MpiMessage.about(MpiMessage.Kind.LOST, rank));
        }
    }
}
