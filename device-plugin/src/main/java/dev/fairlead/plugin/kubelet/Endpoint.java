package dev.fairlead.plugin.kubelet;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.wire.DevicePluginWire.Introduction;
import dev.fairlead.plugin.wire.RegistrationGrpc;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One resource's socket, kept registered with a kubelet that forgets its plugins, and their sockets, at every start. */
public final class Endpoint implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Endpoint.class);

    /** How long the kubelet may take to answer, and then to begin watching. */
    private static final Duration KUBELET_TIMEOUT = Duration.ofSeconds(5);

    private final Path socket;
    private final PluginService service;
    private @Nullable Server server;
    private Instant registered = Instant.EPOCH;
    private boolean failing;

    public Endpoint(Path folder, GpuMode mode, Admitter admitter) {
        this(folder, mode.gres(), new ResourceService(CardResource.of(mode), admitter));
    }

    private Endpoint(Path folder, String name, PluginService service) {
        this.socket = folder.resolve("fairlead-" + name + ".sock");
        this.service = service;
    }

    public static Endpoint forHealthChecks(Path folder, Admitter admitter) {
        return new Endpoint(folder, "health-check", new HealthCheckService(admitter));
    }

    public static Endpoint forNvidiaName(Path folder, Admitter admitter) {
        return new Endpoint(folder, "nvidia-gpu", new ResourceService(CardResource.NVIDIA_GPU, admitter));
    }

    /** Called at every turn of the loop. A node never shows a resource of which it has had none. */
    public void advertise(List<GpuCard> cards, Instant now) {
        service.advertise(cards);
        if (!service.hasDevices(cards)) {
            return;
        }
        boolean serving = server != null && Files.exists(socket);
        if (serving && (service.isWatched() || now.isBefore(registered.plus(KUBELET_TIMEOUT)))) {
            return;
        }
        try {
            if (!serving) {
                close();
                server = UnixSockets.serve(socket, service);
                registered = Instant.EPOCH;
            }
            register();
            registered = now;
            failing = false;
            log.info("Registered {} with the kubelet", service.resource);
        } catch (IOException | StatusRuntimeException failure) {
            if (!failing) {
                log.warn("Cannot register {} yet: {}", service.resource, failure.getMessage());
            }
            failing = true;
        }
    }

    private void register() {
        Introduction introduction = Introduction.newBuilder()
                .setVersion("v1beta1")
                .setSocket(String.valueOf(socket.getFileName()))
                .setResource(service.resource)
                .setOptions(service.options())
                .build();
        UnixSockets.call(
                socket.resolveSibling("kubelet.sock"),
                kubelet -> RegistrationGrpc.newBlockingStub(kubelet)
                        .withDeadlineAfter(KUBELET_TIMEOUT)
                        .register(introduction));
    }

    /** Waits, because a server that closes late would delete its successor's socket file. */
    @Override
    public void close() {
        if (server == null) {
            return;
        }
        try {
            server.shutdownNow().awaitTermination();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        server = null;
    }
}
