package dev.fairlead.plugin.mps;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.cluster.GpuPod;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.Driver;
import dev.fairlead.plugin.driver.Driver.ComputeMode;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves real cards into MPS mode before their first client and out of it after their last. The former compute mode is
 * on disk before it is changed and until it is restored, so a plugin that crashes anywhere between leaves the next one
 * all that it needs.
 */
public final class MpsCards implements Sharing {
    private static final Logger log = LoggerFactory.getLogger(MpsCards.class);

    private static final String CLIENT_PIPES = "/run/fairlead/mps-pipe";

    /** A client may use its grace period to save its work; only then is it cut off, before SIGKILL can harm others. */
    private static final Duration BEFORE_KILL = Duration.ofSeconds(3);

    private final MpsFolder folder;
    private final Driver driver;
    private final GpuPods gpuPods;
    private final SupervisorClient supervisor;
    private final Map<String, String> lastComplaint = new HashMap<>();

    public MpsCards(MpsFolder folder, Driver driver, GpuPods gpuPods) {
        this.folder = folder;
        this.driver = driver;
        this.gpuPods = gpuPods;
        this.supervisor = new SupervisorClient(folder.socket());
    }

    @Override
    public synchronized void prepare(CardGrant grant, GpuPod.Traits container, Delivery.Builder delivery)
            throws RefusedException {
        String uuid = grant.uuid();
        if (grant.mode() != GpuMode.MPS) {
            leave(uuid);
            // In any other mode only the first of the shards' processes could open the card.
            if (grant.mode() == GpuMode.SHARD
                    && !uuid.startsWith("MIG-")
                    && driver.computeMode(uuid) != ComputeMode.DEFAULT) {
                driver.setComputeMode(uuid, ComputeMode.DEFAULT);
            }
            return;
        }
        if (container.ownSharedMemory()) {
            throw new RefusedException(
                    "an MPS job must share /dev/shm with its daemon; remove the pod's own mount there");
        }
        requireDaemon(uuid);
        delivery.putEnvironment("CUDA_MPS_PIPE_DIRECTORY", CLIENT_PIPES)
                .addMounts(mount(CLIENT_PIPES, folder.pipes(uuid)))
                .addMounts(mount("/dev/shm", folder.sharedMemory()));
    }

    @Override
    public synchronized void requireDaemon(String uuid) throws RefusedException {
        // A supervisor that is leaving the node has restored the modes, and they must stay so.
        supervisor.requirePresent(uuid);
        folder.formerModes().note(uuid, driver);
        driver.setComputeMode(uuid, ComputeMode.EXCLUSIVE_PROCESS);
        supervisor.start(uuid);
    }

    @Override
    public synchronized void tend(Instant now) {
        for (String uuid : folder.formerModes().cards()) {
            try {
                tend(uuid, now);
                lastComplaint.remove(uuid);
            } catch (RefusedException failure) {
                if (!Objects.equals(
                        lastComplaint.put(uuid, String.valueOf(failure.getMessage())), failure.getMessage())) {
                    log.warn("MPS on {}: {}", uuid, failure.getMessage());
                }
            }
        }
    }

    private void tend(String uuid, Instant now) throws RefusedException {
        List<GpuPod> clients = gpuPods.all().stream()
                .filter(gpuPod -> gpuPod.grants().stream()
                        .anyMatch(grant ->
                                grant.mode() == GpuMode.MPS && grant.uuid().equals(uuid)))
                .toList();
        if (clients.isEmpty()) {
            leave(uuid);
            return;
        }
        // Without a daemon, the next process that a running job starts would take the card with no limits.
        if (clients.stream().anyMatch(GpuPod::running) && !supervisor.runs(uuid)) {
            log.warn("The MPS daemon of {} has gone from under its jobs; starting another", uuid);
            requireDaemon(uuid);
        }
        for (GpuPod client : clients) {
            if (client.killedAt() != null && now.isAfter(client.killedAt().minus(BEFORE_KILL))) {
                supervisor.terminate(uuid, client.uid());
            }
        }
    }

    private void leave(String uuid) throws RefusedException {
        FormerModes notes = folder.formerModes();
        if (notes.cards().contains(uuid)) {
            supervisor.stop(uuid);
            notes.restore(uuid, driver);
            notes.forget(uuid);
            log.info("{} has left MPS mode", uuid);
        }
    }

    private static Delivery.Mount mount(String inContainer, Path onHost) {
        return Delivery.Mount.newBuilder()
                .setContainerPath(inContainer)
                .setHostPath(onHost.toString())
                .build();
    }
}
