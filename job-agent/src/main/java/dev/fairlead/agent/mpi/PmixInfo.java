package dev.fairlead.agent.mpi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Builds an array of {@code pmix_info_t}, as the PMIx standard's ABI lays it out on 64-bit machines. */
final class PmixInfo {
    private static final long SIZE = 552;
    private static final long TYPE_AT = 520;
    private static final long VALUE_AT = 528;

    private static final short BOOL = 1;
    private static final short STRING = 3;
    private static final short UINT16 = 13;
    private static final short UINT32 = 14;
    private static final short INFO = 24;
    private static final short DATA_ARRAY = 39;
    private static final short PROC_RANK = 40;

    private record Entry(String key, short type, long value) {}

    private final Arena arena;
    private final List<Entry> entries = new ArrayList<>();

    PmixInfo(Arena arena) {
        this.arena = arena;
    }

    /** The strings that an array from the library has under these keys. */
    @SuppressWarnings("restricted")
    static List<String> strings(MemorySegment pointer, long count, Set<String> keys) {
        MemorySegment array = pointer.reinterpret(count * SIZE);
        List<String> found = new ArrayList<>();
        for (long at = 0; at < array.byteSize(); at += SIZE) {
            if (keys.contains(array.getString(at)) && array.get(JAVA_SHORT, at + TYPE_AT) == STRING) {
                found.add(NativeCalls.string(array.get(ADDRESS, at + VALUE_AT)));
            }
        }
        return found;
    }

    PmixInfo flag(String key) {
        return add(key, BOOL, 1);
    }

    PmixInfo string(String key, String value) {
        return add(key, STRING, arena.allocateFrom(value).address());
    }

    PmixInfo uint16(String key, int value) {
        return add(key, UINT16, value);
    }

    PmixInfo uint32(String key, int value) {
        return add(key, UINT32, value);
    }

    PmixInfo rank(String key, int value) {
        return add(key, PROC_RANK, value);
    }

    /** As a {@code pmix_data_array_t}: the type of its elements, their number and their address. */
    PmixInfo nested(String key, PmixInfo inner) {
        MemorySegment array = arena.allocate(24, 8);
        array.set(JAVA_SHORT, 0, INFO);
        array.set(JAVA_LONG, 8, inner.count());
        array.set(ADDRESS, 16, inner.array());
        return add(key, DATA_ARRAY, array.address());
    }

    long count() {
        return entries.size();
    }

    MemorySegment array() {
        MemorySegment array = arena.allocate(SIZE * entries.size(), 8);
        long at = 0;
        for (Entry entry : entries) {
            array.setString(at, entry.key);
            array.set(JAVA_SHORT, at + TYPE_AT, entry.type);
            switch (entry.type) {
                case BOOL -> array.set(JAVA_BYTE, at + VALUE_AT, (byte) entry.value);
                case UINT16 -> array.set(JAVA_SHORT, at + VALUE_AT, (short) entry.value);
                case UINT32, PROC_RANK -> array.set(JAVA_INT, at + VALUE_AT, (int) entry.value);
                default -> array.set(JAVA_LONG, at + VALUE_AT, entry.value);
            }
            at += SIZE;
        }
        return array;
    }

    private PmixInfo add(String key, short type, long value) {
        entries.add(new Entry(key, type, value));
        return this;
    }
}
