package dev.fairlead.plugin.kubelet;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.wire.DevicePluginWire.Choices;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import dev.fairlead.plugin.wire.DevicePluginWire.DeviceIds;
import dev.fairlead.plugin.wire.DevicePluginWire.DeviceList;
import dev.fairlead.plugin.wire.DevicePluginWire.Nothing;
import dev.fairlead.plugin.wire.DevicePluginWire.Options;
import dev.fairlead.plugin.wire.DevicePluginWire.PreferenceRequest;
import io.grpc.stub.StreamObserver;
import java.util.List;

/** The device-plugin service of one of the resources that jobs hold. */
final class ResourceService extends PluginService {
    private final CardResource cardResource;
    private final GpuMode mode;
    private final Admitter admitter;

    ResourceService(CardResource cardResource, Admitter admitter) {
        super(cardResource.name());
        this.cardResource = cardResource;
        this.mode = cardResource.mode();
        this.admitter = admitter;
    }

    @Override
    Options options() {
        return Options.newBuilder()
                .setHasPreferences(true)
                .setWantsPreStart(mode == GpuMode.MPS)
                .build();
    }

    @Override
    public void getPreferredAllocation(PreferenceRequest request, StreamObserver<Choices> reply) {
        answer(reply, () -> {
            var choices = Choices.newBuilder();
            for (var container : request.getContainersList()) {
                choices.addContainers(
                        DeviceIds.newBuilder().addAllIds(admitter.prefer(cardResource, container.getAvailableList())));
            }
            return choices.build();
        });
    }

    @Override
    Delivery deliver(List<String> ids) throws RefusedException {
        return admitter.allocate(cardResource, ids);
    }

    @Override
    public void preStartContainer(DeviceIds request, StreamObserver<Nothing> reply) {
        answer(reply, () -> {
            admitter.beforeMpsClient(request.getIdsList());
            return Nothing.getDefaultInstance();
        });
    }

    @Override
    boolean hasDevices(List<GpuCard> offered) {
        return offered.stream().anyMatch(card -> card.capacity(mode) > 0);
    }

    @Override
    DeviceList devices(List<GpuCard> offered) {
        var list = DeviceList.newBuilder();
        for (GpuCard card : offered) {
            String health = card.healthy() ? "Healthy" : "Unhealthy";
            DeviceId.all(card, mode)
                    .forEach(id -> list.addDevices(
                            DeviceList.Device.newBuilder().setId(id).setHealth(health)));
        }
        return list.build();
    }
}
