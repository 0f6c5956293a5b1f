{{/* Not empty if some node may have real cards. Where all are simulated, nothing needs the host's root or privileges. */}}
{{- define "fairlead.realCards" -}}
{{- $real := "true" -}}
{{- range .Values.devicePlugin.simulate }}{{ if not .nodes }}{{ $real = "" }}{{ end }}{{ end -}}
{{ $real }}
{{- end }}

{{/* What the plugin and the MPS daemons mount of a node with real cards. */}}
{{- define "fairlead.hostMounts" -}}
# The driver may be installed, and mounted, long after this pod has started.
- {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
# After a boot, device files exist only once something has used NVML on the host's own /dev.
- {name: dev, mountPath: /dev}
- {name: mps, mountPath: /run/fairlead/mps}
{{- end }}

{{- define "fairlead.hostVolumes" -}}
- {name: host, hostPath: {path: /}}
- {name: dev, hostPath: {path: /dev}}
- {name: mps, hostPath: {path: /run/fairlead/mps, type: DirectoryOrCreate}}
{{- end }}

{{/* The nodes of a DaemonSet, and how its pods pull. Takes the root context and the labels that a managed node must have. */}}
{{- define "fairlead.nodePlacement" -}}
{{- $root := first . -}}
{{- $selector := merge (dict "fairlead.dev/managed" "true") (last . | default dict) -}}
{{- include "fairlead.placement" (list $root (set (omit $root.Values.devicePlugin "nodeSelector") "nodeSelector" $selector)) -}}
{{- end }}

{{/* An item of a container's args, or nothing if the driver is to be looked for on each node. Takes the root context. */}}
{{- define "fairlead.driverRootArgument" -}}
{{- with .Values.devicePlugin.driverRoot }}{{ if ne . "auto" }}
- {{ print "--driver-root=" . | quote }}
{{- end }}{{ end }}
{{- end }}
