package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a container found inside itself.
 *
 * @param devices its /dev/nvidia[0-9]* device files
 */
public record ContainerView(String node, List<String> devices, Map<String, String> environment) {
    /** Shell that prints what {@link #of} reads. */
    public static final String REPORT =
            "for d in /dev/nvidia[0-9]*; do [ ! -c $d ] || echo device $d; done; env | sed 's/^/env /'; echo reported";

    /** Waits for the {@link #REPORT} of the pod's first container. */
    public static ContainerView of(Pod pod) {
        eventually(
                () -> assertThat(pod.log().lines()).as("log of %s", pod.name()).contains("reported"));
        List<String> lines = pod.log().lines().toList();
        Map<String, String> environment = new TreeMap<>();
        for (String variable : after("env ", lines)) {
            String[] nameAndValue = variable.split("=", 2);
            if (nameAndValue.length == 2) {
                environment.put(nameAndValue[0], nameAndValue[1]);
            }
        }
        return new ContainerView(pod.node(), after("device ", lines), environment);
    }

    private static List<String> after(String prefix, List<String> lines) {
        return lines.stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    /** Its devices, named so that those of two nodes differ: {@code node1:/dev/nvidia0}. */
    public List<String> cards() {
        return devices.stream().map(device -> node + ":" + device).toList();
    }

    /** The UUIDs in NVIDIA_VISIBLE_DEVICES. */
    public List<String> uuids() {
        String visible = environment.getOrDefault("NVIDIA_VISIBLE_DEVICES", "void");
        return visible.equals("void") ? List.of() : List.of(visible.split(",", -1));
    }
}
