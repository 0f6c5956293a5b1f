package dev.fairlead.plugin.nvml;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fairlead.plugin.driver.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** NVML from its initialisation to its shutdown: the calls that are not about one card, and the queue of XIDs. */
final class Session implements AutoCloseable {
    /** nvmlEventData_t: the device, a 64-bit type, 64 bits of data, and the GPU and compute instances. */
    static final int EVENT_BYTES = 32;

    static final int EVENT_DATA_OFFSET = 16;
    static final int EVENT_GPU_INSTANCE_OFFSET = 24;
    static final long XID_EVENTS = 8;

    /** A sick card can raise XIDs faster than they are read. */
    private static final int MOST_EVENTS_AT_ONCE = 1024;

    record Xid(long device, long number, int gpuInstance) {
        static final int WHOLE_CARD = 0xFFFFFFFF;
    }

    private final Library library;
    private final MemorySegment events;
    private final Set<Long> watched = new HashSet<>();

    private Session(Library library, MemorySegment events) {
        this.library = library;
        this.events = events;
    }

    static Session open(Path file) throws NvmlException {
        var library = new Library(new SharedLibrary(file.toString()));
        try (Arena arena = Arena.ofConfined()) {
            library.call("nvmlInit_v2");
            MemorySegment events = arena.allocate(ADDRESS);
            library.call("nvmlEventSetCreate", events);
            return new Session(library, events.get(ADDRESS, 0));
        } catch (NvmlException failure) {
            library.status("nvmlShutdown");
            library.close();
            throw failure;
        }
    }

    String driverVersion() throws NvmlException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = arena.allocate(Device.TEXT_BYTES);
            library.call("nvmlSystemGetDriverVersion", version, Device.TEXT_BYTES);
            return version.getString(0);
        }
    }

    int count() throws NvmlException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            library.call("nvmlDeviceGetCount_v2", count);
            return count.get(JAVA_INT, 0);
        }
    }

    /** The card at this index, whose XIDs are queued from now on. */
    Device device(int index) throws NvmlException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ADDRESS);
            library.call("nvmlDeviceGetHandleByIndex_v2", index, result);
            MemorySegment handle = result.get(ADDRESS, 0);
            if (!watched.contains(handle.address())) {
                int code = library.status("nvmlDeviceRegisterEvents", handle, XID_EVENTS, events);
                if (code == 0 || code == NvmlException.NOT_SUPPORTED) {
                    watched.add(handle.address());
                }
            }
            return new Device(library, handle);
        }
    }

    Device device(String uuid) throws NvmlException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handle = arena.allocate(ADDRESS);
            library.call("nvmlDeviceGetHandleByUUID", arena.allocateFrom(uuid), handle);
            return new Device(library, handle.get(ADDRESS, 0));
        }
    }

    boolean has(String function) {
        return library.library().has(function);
    }

    /** Those since the last call. The queue ends in a timeout, or in an error that the scan of the cards will meet too. */
    List<Xid> takeXids() {
        List<Xid> xids = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment event = arena.allocate(EVENT_BYTES, 8);
            while (xids.size() < MOST_EVENTS_AT_ONCE && library.status("nvmlEventSetWait_v2", events, event, 0) == 0) {
                xids.add(new Xid(
                        event.get(ADDRESS, 0).address(),
                        event.get(JAVA_LONG, EVENT_DATA_OFFSET),
                        event.get(JAVA_INT, EVENT_GPU_INSTANCE_OFFSET)));
            }
        }
        return xids;
    }

    @Override
    public void close() {
        library.status("nvmlEventSetFree", events);
        library.status("nvmlShutdown");
        library.close();
    }
}
