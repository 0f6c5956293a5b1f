package dev.fairlead.plugin.kubelet;

import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import java.util.List;

/** Answers the kubelet's questions about a container. None of them says which pod is meant. */
public interface Admitter {
    /** Which of the free devices the container should get. The kubelet takes this as advice. */
    List<String> prefer(CardResource resource, List<String> available) throws RefusedException;

    /** What the container needs in order to use the devices that the kubelet has chosen. */
    Delivery allocate(CardResource resource, List<String> ids) throws RefusedException;

    /** What a health check needs in order to see every card. */
    Delivery allocateToHealthCheck() throws RefusedException;

    /** An MPS client is about to start, perhaps long after its admission. */
    void beforeMpsClient(List<String> ids) throws RefusedException;
}
