/**
 * What the kernel counts for a pod: its cgroups, in version 1 or 2 and under either of the kubelet's drivers, and the
 * processes in them. Any of these files can go while it is read, so what cannot be read is absent and no error.
 */
@NullMarked
package dev.fairlead.plugin.cgroup;

import org.jspecify.annotations.NullMarked;
