package dev.fairlead.step;

import static java.util.stream.Collectors.joining;

import dev.fairlead.request.OptionVariables;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which variables travel from a submitter to a job, and in what form. */
public final class Variables {

    /** What the device plugin and the kubelet set for one container. No other's value is right there. */
    private static final Pattern OF_ONE_NODE =
            Pattern.compile("(CUDA|NVIDIA|ROCR)_VISIBLE_DEVICES|CUDA_MPS_.*|GPU_DEVICE_ORDINAL"
                    + "|ZE_AFFINITY_MASK|HOSTNAME|SLURMD_NODENAME|SLURM_JOB_GPUS|SLURM_SHARDS_ON_NODE"
                    + "|SLURM_TOPOLOGY_ADDR(_PATTERN)?|FAIRLEAD_COMPONENT");

    private static final Pattern OF_ONE_JOB = Pattern.compile(
            "SLURM.*|SRUN_.*|PMIX?_.*|FAIRLEAD_(POD|OWNER|IMAGE|CONTAINER_.*)|KUBERNETES_(SERVICE_|PORT).*|PWD|OLDPWD"
                    + "|SHLVL|_");

    private static final Pattern RENDEZVOUS = Pattern.compile("MASTER_ADDR|MASTER_PORT|NODE_RANK|PET_.*");

    private static final Set<String> SYSTEM_DIRECTORIES =
            Set.of("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin");

    private Variables() {}

    public static boolean isOfOneNode(String name) {
        return OF_ONE_NODE.matcher(name).matches();
    }

    /** Without what describes the submitter's own machine or job. Outside a job, what it has set for srun stays. */
    public static Map<String, String> portable(Map<String, String> environment) {
        boolean inJob = environment.containsKey("SLURM_JOB_ID");
        Map<String, String> portable = new TreeMap<>(environment);
        portable.keySet()
                .removeIf(name -> isOfOneNode(name)
                        || (OF_ONE_JOB.matcher(name).matches() && (inJob || !isForSteps(name)))
                        || (inJob && RENDEZVOUS.matcher(name).matches()));
        ThreadPools.removeDefaults(portable);
        return portable;
    }

    private static boolean isForSteps(String name) {
        return name.startsWith("S") && OptionVariables.isForSteps(name);
    }

    /**
     * A container's variables under those that its job's submitter exported. Search paths are joined, since the
     * submitter's know nothing of the image: first what the submitter has added to the system's, then the image's.
     */
    public static Map<String, String> merge(Map<String, String> container, Map<String, String> exported) {
        Map<String, String> merged = new TreeMap<>(container);
        merged.putAll(portable(exported));
        for (String name : List.of("PATH", "LD_LIBRARY_PATH")) {
            if (container.containsKey(name) && exported.containsKey(name)) {
                List<String> submitters =
                        List.of(exported.getOrDefault(name, "").split(":", -1));
                Stream<String> added = submitters.stream().filter(directory -> !SYSTEM_DIRECTORIES.contains(directory));
                Stream<String> rest =
                        Stream.concat(Stream.of(container.getOrDefault(name, "").split(":", -1)), submitters.stream());
                merged.put(
                        name,
                        Stream.concat(added, rest)
                                .filter(directory -> !directory.isEmpty())
                                .distinct()
                                .collect(joining(":")));
            }
        }
        return merged;
    }

    /** As {@code env -0} prints them. */
    public static String pack(Map<String, String> variables) {
        StringBuilder text = new StringBuilder();
        variables.forEach(
                (name, value) -> text.append(name).append('=').append(value).append('\0'));
        return text.toString();
    }

    public static Map<String, String> unpack(String text) {
        Map<String, String> variables = new TreeMap<>();
        for (String entry : text.split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.put(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return variables;
    }

    public static String sha256(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Slurm's run-length form, such as {@code 4(x2),1}. */
    public static String perNode(int[] amounts) {
        StringJoiner text = new StringJoiner(",");
        for (int first = 0, next = 0; first < amounts.length; first = next) {
            while (next < amounts.length && amounts[next] == amounts[first]) {
                next++;
            }
            text.add(amounts[first] + (next - first > 1 ? "(x" + (next - first) + ")" : ""));
        }
        return text.toString();
    }
}
