package dev.fairlead.plugin.mps;

import dev.fairlead.api.CardGrant;
import dev.fairlead.plugin.cluster.GpuPod;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import java.time.Instant;

/** Puts a card into the state in which it can serve a grant, and takes it out of MPS again. */
public interface Sharing {
    /** For simulated cards, which have no state. */
    Sharing NONE = new Sharing() {
        @Override
        public void prepare(CardGrant grant, GpuPod.Traits container, Delivery.Builder delivery) {}

        @Override
        public void requireDaemon(String uuid) {}

        @Override
        public void tend(Instant now) {}
    };

    void prepare(CardGrant grant, GpuPod.Traits container, Delivery.Builder delivery) throws RefusedException;

    /** Returns only if the card's daemon answers. */
    void requireDaemon(String uuid) throws RefusedException;

    /** Called at every turn of the loop. */
    void tend(Instant now);
}
