package dev.fairlead.step;

/**
 * What a job has on one node. A shard or MPS share counts as one GPU.
 *
 * @param component 0 unless the job is heterogeneous
 */
public record JobNode(String name, int tasks, int cpus, int gpus, int component) {

    public JobNode(String name, int tasks, int cpus, int gpus) {
        this(name, tasks, cpus, gpus, 0);
    }

    static JobNode parse(String text) {
        String[] words = text.split(" ", -1);
        return new JobNode(
                words[0],
                Integer.parseInt(words[1]),
                Integer.parseInt(words[2]),
                Integer.parseInt(words[3]),
                words.length > 4 ? Integer.parseInt(words[4]) : 0);
    }

    @Override
    public String toString() {
        return name + " " + tasks + " " + cpus + " " + gpus + " " + component;
    }
}
