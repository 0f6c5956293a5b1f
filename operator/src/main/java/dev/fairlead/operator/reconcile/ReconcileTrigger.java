package dev.fairlead.operator.reconcile;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks for an object to be reconciled. Before the controller runs it does nothing, as all are reconciled then. */
public final class ReconcileTrigger<P extends HasMetadata> extends AbstractEventSource<Void, P> {

    public ReconcileTrigger() {
        super(Void.class, "trigger");
    }

    public void enqueue(P object) {
        enqueue(object.getMetadata().getNamespace(), object.getMetadata().getName());
    }

    public void enqueue(@Nullable String namespace, String name) {
        enqueue(new ResourceID(name, namespace));
    }

    void enqueue(ResourceID id) {
        if (isRunning()) {
            getEventHandler().handleEvent(new Event(id));
        }
    }

    /**
     * The SDK forgets a name once it has reconciled its deletion, even if a namesake has arrived meanwhile, and then
     * ignores triggers for it. This makes the object known again.
     */
    void announce(P object) {
        if (isRunning()) {
            getEventHandler()
                    .handleEvent(new ResourceEvent(ResourceAction.UPDATED, ResourceID.fromResource(object), object));
        }
    }

    @Override
    public Set<Void> getSecondaryResources(P primary) {
        return Set.of();
    }
}
