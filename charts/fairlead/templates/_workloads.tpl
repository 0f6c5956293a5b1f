{{/* Not empty if the pods of other controllers may queue. Takes the root context. */}}
{{- define "fairlead.workloads" -}}
{{- $enabled := (.Values.workloads | default dict).enabled -}}
{{- if kindIs "bool" $enabled -}}
{{ if $enabled }}true{{ end }}
{{- else if not .Values.requireUser -}}
true
{{- end -}}
{{- end }}

{{/* The other scheduler names by which such pods queue, joined by commas. Takes the root context. */}}
{{- define "fairlead.schedulerAliases" -}}
{{- if include "fairlead.workloads" $ -}}
{{ (.Values.workloads | default dict).schedulerAliases | default list | join "," }}
{{- end -}}
{{- end }}

{{/* Every scheduler name by which a pod queues, as a JSON list. Takes the root context. */}}
{{- define "fairlead.schedulerNames" -}}
{{ print "fairlead," (include "fairlead.schedulerAliases" $) | splitList "," | compact | toJson }}
{{- end }}

{{/* The version in which the MutatingAdmissionPolicy is made, or nothing. Takes the root context. */}}
{{- define "fairlead.mutatingPolicyVersion" -}}
{{- $asked := (.Values.workloads | default dict).mutatingPolicy -}}
{{- if or (kindIs "bool" $asked) (not (include "fairlead.workloads" $)) -}}
{{- else if ne ($asked | default "auto") "auto" -}}
{{ $asked }}
{{- else -}}
{{- $served := "" -}}
{{- range list "v1alpha1" "v1beta1" "v1" -}}
{{- if $.Capabilities.APIVersions.Has (printf "admissionregistration.k8s.io/%s/MutatingAdmissionPolicy" .) -}}
{{- $served = . -}}
{{- end -}}
{{- end -}}
{{ $served }}
{{- end -}}
{{- end }}

{{/* CEL: all of the pod's containers. */}}
{{- define "fairlead.containers" -}}
(object.spec.containers + object.spec.?initContainers.orValue([]))
{{- end }}

{{/* CEL: whether the container c asks for one of Fairlead's resources. An extended resource has to be among its limits. */}}
{{- define "fairlead.asksForOurs" -}}
dyn(c).?resources.?limits.orValue({}).exists(name, name.startsWith('fairlead.dev/'))
{{- end }}

{{/* CEL: whether the container c asks for NVIDIA's. Many charts write a limit of 0 where they mean none. */}}
{{- define "fairlead.asksForNvidias" -}}
string(dyn(c).?resources.?limits[?'nvidia.com/gpu'].orValue('0')) != '0'
{{- end }}
