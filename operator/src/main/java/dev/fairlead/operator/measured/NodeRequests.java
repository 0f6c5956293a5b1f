package dev.fairlead.operator.measured;

import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jboss.logging.Logger;

/** Sends so many requests to device plugins at a time and queues the others, so that no caller waits. */
final class NodeRequests {
    static final int AT_ONCE = 64;
    private static final Logger LOG = Logger.getLogger(NodeRequests.class);

    private record Request(String node, List<AttemptKey> attempts, CompletableFuture<NodeUsage> answer) {}

    private final DevicePlugins plugins;
    private final Deque<Request> queue = new ConcurrentLinkedDeque<>();
    private final Semaphore permits = new Semaphore(AT_ONCE);
    private final Set<String> failing = ConcurrentHashMap.newKeySet();

    NodeRequests(DevicePlugins plugins) {
        this.plugins = plugins;
    }

    /** An urgent request goes ahead of those that are queued. */
    CompletableFuture<NodeUsage> ask(String node, List<AttemptKey> attempts, boolean urgent) {
        Request request = new Request(node, attempts, new CompletableFuture<>());
        if (urgent) {
            queue.addFirst(request);
        } else {
            queue.addLast(request);
        }
        sendQueued();
        return request.answer;
    }

    /** Whether the latest request to the node failed. */
    boolean isFailing(String node) {
        return failing.contains(node);
    }

    private void sendQueued() {
        while (!queue.isEmpty() && permits.tryAcquire()) {
            Request next = queue.poll();
            if (next == null) {
                permits.release();
            } else {
                send(next);
            }
        }
    }

    private void send(Request request) {
        // Composed, so that a client that throws fails the request and loses no permit.
        CompletableFuture<NodeUsage> sent =
                CompletableFuture.completedFuture(request).thenCompose(it -> plugins.usage(it.node, it.attempts));
        boolean immediate = sent.isDone();
        var _ = sent.whenComplete((usage, failure) -> {
            permits.release();
            if (failure == null) {
                failing.remove(request.node);
                request.answer.complete(usage);
            } else {
                if (failing.add(request.node) && !immediate) {
                    LOG.warnf(
                            "The device plugin of %s does not tell what its jobs use: %s",
                            request.node, Objects.requireNonNullElse(failure.getCause(), failure));
                }
                request.answer.completeExceptionally(failure);
            }
            // After an immediate answer the caller's loop goes on, and a call from here would nest without end.
            if (!immediate) {
                sendQueued();
            }
        });
    }
}
