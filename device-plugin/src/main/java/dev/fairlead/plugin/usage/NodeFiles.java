package dev.fairlead.plugin.usage;

import dev.fairlead.plugin.cgroup.PodCgroups;
import java.nio.file.Path;

/**
 * Where pods are measured.
 *
 * @param proc a procfs that shows all the node's processes
 * @param pods the kubelet's folder with one folder for each pod
 */
public record NodeFiles(PodCgroups cgroups, Path proc, Path pods) {}
