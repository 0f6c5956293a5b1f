package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Memory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The memory that a step asks for, and that which its job has. It makes steps take turns, and confines none. */
public record StepMemory(Memory ofStep, Memory ofJob) {

    /** Null if either is not an amount, and then the step shares the job's memory with all others. */
    static @Nullable StepMemory of(@Nullable Memory asked, Map<String, String> variables) {
        if (asked == null || asked.per() == Memory.Per.ALL) {
            return null;
        }
        for (Memory.Per per : Memory.Per.values()) {
            String name = "SLURM_MEM_PER_" + per.name();
            try {
                long mib = Memory.parseMiB(variables.getOrDefault(name, "0"));
                if (mib > 0) {
                    return new StepMemory(asked, Memory.of(per, mib));
                }
            } catch (InvalidRequestException unreadable) {
                throw unreadable.at(name);
            }
        }
        return null;
    }

    long stepMiB(long cpus, int gpus) {
        return mib(ofStep, cpus, gpus);
    }

    long jobMiB(JobNode node) {
        return mib(ofJob, node.cpus(), node.gpus());
    }

    private static long mib(Memory memory, long cpus, int gpus) {
        return memory.mib()
                * switch (memory.per()) {
                    case CPU -> cpus;
                    case GPU -> gpus;
                    case NODE, ALL -> 1;
                };
    }

    static StepMemory parse(String text) {
        String[] words = text.split(" ", -1);
        return new StepMemory(
                new Memory(Memory.Per.valueOf(words[0]), Long.parseLong(words[1])),
                new Memory(Memory.Per.valueOf(words[2]), Long.parseLong(words[3])));
    }

    @Override
    public String toString() {
        return ofStep.per().name() + " " + ofStep.mib() + " " + ofJob.per().name() + " " + ofJob.mib();
    }
}
