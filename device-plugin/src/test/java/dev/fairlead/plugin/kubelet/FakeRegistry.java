package dev.fairlead.plugin.kubelet;

import dev.fairlead.plugin.wire.DevicePluginGrpc;
import dev.fairlead.plugin.wire.DevicePluginWire.DeviceList;
import dev.fairlead.plugin.wire.DevicePluginWire.Introduction;
import dev.fairlead.plugin.wire.DevicePluginWire.Nothing;
import dev.fairlead.plugin.wire.RegistrationGrpc;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The kubelet's registration service. It watches each plugin that registers, and notes what it hears. */
public final class FakeRegistry extends RegistrationGrpc.RegistrationImplBase {
    private final Path folder;
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    public FakeRegistry(Path folder) {
        this.folder = folder;
    }

    /** Such as "registered a/b", "2 devices" or "disconnected"; "nothing" if that is all there is in this time. */
    public String next(Duration timeout) throws InterruptedException {
        String news = heard.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
        return news == null ? "nothing" : news;
    }

    @Override
    public void register(Introduction plugin, StreamObserver<Nothing> reply) {
        heard.add("registered " + plugin.getResource());
        Thread.startVirtualThread(() -> UnixSockets.call(folder.resolve(plugin.getSocket()), channel -> {
            try {
                DevicePluginGrpc.newBlockingStub(channel)
                        .listAndWatch(Nothing.getDefaultInstance())
                        .forEachRemaining((DeviceList list) -> heard.add(list.getDevicesCount() + " devices"));
            } catch (StatusRuntimeException _) {
                // The plugin has closed its socket.
            }
            return heard.add("disconnected");
        }));
        reply.onNext(Nothing.getDefaultInstance());
        reply.onCompleted();
    }
}
