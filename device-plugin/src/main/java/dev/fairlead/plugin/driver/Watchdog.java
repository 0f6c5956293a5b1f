package dev.fairlead.plugin.driver;

import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.plugin.driver.Driver.ComputeMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Puts a timeout on every call to a driver. A call into a faulty one can hang for good, and the kubelet, which sets
 * its plugins no deadline, admits no pod of any kind while it waits for an answer.
 */
public final class Watchdog implements Driver {
    /** The failure of a scan that has not ended yet. It says nothing about any one card. */
    public static final Problem NOT_ANSWERING = new Problem("DriverNotAnswering", "the driver does not answer");

    private final Driver driver;
    private final Duration timeout;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("driver").daemon().factory());

    private Future<?> latest = CompletableFuture.completedFuture(0);

    /** Kept until it is read: a late scan may hold the XID that says which card was the cause. */
    private @Nullable Future<Scan> unread;

    public Watchdog(Driver driver, Duration timeout) {
        this.driver = driver;
        this.timeout = timeout;
    }

    @Override
    public synchronized Scan scan(int expected) {
        try {
            Future<Scan> scanning = unread;
            if (scanning == null) {
                scanning = submit(() -> driver.scan(expected));
                unread = scanning;
            } else if (!scanning.isDone()) {
                return Scan.failed(NOT_ANSWERING);
            }
            Scan scan = await(scanning);
            unread = null;
            return scan;
        } catch (RefusedException notAnswering) {
            return Scan.failed(NOT_ANSWERING);
        }
    }

    @Override
    public synchronized void release() {
        try {
            await(submit(Executors.callable(driver::release)));
        } catch (RefusedException notAnswering) {
            // The next scan tells of it.
        }
    }

    @Override
    public synchronized ComputeMode computeMode(String uuid) throws RefusedException {
        return await(submit(() -> driver.computeMode(uuid)));
    }

    @Override
    public synchronized void setComputeMode(String uuid, ComputeMode mode) throws RefusedException {
        await(submit(() -> {
            driver.setComputeMode(uuid, mode);
            return mode;
        }));
    }

    @Override
    public synchronized CardReading read(String uuid) {
        try {
            return await(submit(() -> driver.read(uuid)));
        } catch (RefusedException notAnswering) {
            return CardReading.NOTHING;
        }
    }

    @Override
    public synchronized void limitMemory(String uuid, Path cgroup, int parts, int of) throws RefusedException {
        await(submit(() -> {
            driver.limitMemory(uuid, cgroup, parts, of);
            return cgroup;
        }));
    }

    private <T> Future<T> submit(Callable<T> call) throws RefusedException {
        if (!latest.isDone()) {
            throw new RefusedException(NOT_ANSWERING.message());
        }
        Future<T> submitted = thread.submit(call);
        latest = submitted;
        return submitted;
    }

    private <T> T await(Future<T> call) throws RefusedException {
        try {
            return call.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException late) {
            throw new RefusedException(NOT_ANSWERING.message());
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof RefusedException refusal) {
                throw refusal;
            }
            throw new IllegalStateException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new RefusedException("the plugin is stopping", interrupted);
        }
    }
}
