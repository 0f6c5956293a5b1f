package dev.fairlead.agent;

/**
 * What the kernel has counted for some processes.
 *
 * @param peakBytes the most that any one of them had resident; 0 if it is not known
 */
record ResourceUsage(long userMicros, long systemMicros, long pageFaults, long peakBytes) {
    static final ResourceUsage NONE = new ResourceUsage(0, 0, 0, 0);

    /** From the words of a {@code struct rusage}. */
    static ResourceUsage of(long[] words) {
        return new ResourceUsage(
                words[0] * 1_000_000 + words[1], words[2] * 1_000_000 + words[3], words[8], words[4] * 1024);
    }

    ResourceUsage plus(ResourceUsage other) {
        return new ResourceUsage(
                userMicros + other.userMicros,
                systemMicros + other.systemMicros,
                pageFaults + other.pageFaults,
                Math.max(peakBytes, other.peakBytes));
    }

    /** A peak cannot be subtracted. Ours is known only if it is the higher one. */
    ResourceUsage minus(ResourceUsage part) {
        return new ResourceUsage(
                Math.max(0, userMicros - part.userMicros),
                Math.max(0, systemMicros - part.systemMicros),
                Math.max(0, pageFaults - part.pageFaults),
                peakBytes > part.peakBytes ? peakBytes : 0);
    }

    ResourceUsage atLeast(ResourceUsage other) {
        return new ResourceUsage(
                Math.max(userMicros, other.userMicros),
                Math.max(systemMicros, other.systemMicros),
                Math.max(pageFaults, other.pageFaults),
                Math.max(peakBytes, other.peakBytes));
    }
}
