{{/* A cluster has one Fairlead, so objects are named fairlead-<component> whatever the release is called. */}}

{{/* Labels of every object. Takes the root context. */}}
{{- define "fairlead.labels" -}}
app.kubernetes.io/name: fairlead
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Labels that select a component's pods. Takes the component's name. */}}
{{- define "fairlead.selector" -}}
app.kubernetes.io/name: fairlead
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Labels of a component's objects and pods. Takes (list $ "operator"). */}}
{{- define "fairlead.componentLabels" -}}
{{ include "fairlead.labels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* One of Fairlead's own images. Takes (list $ "operator"). */}}
{{- define "fairlead.image" -}}
{{- $root := first . -}}
{{- with $root.Values.images.registry }}{{ trimSuffix "/" . }}/{{ end -}}
fairlead/{{ last . }}:{{ $root.Values.images.tag | default $root.Chart.AppVersion }}
{{- end }}

{{/* Without a registry a pull would go to Docker Hub, where the name is not ours. Takes the root context. */}}
{{- define "fairlead.pullPolicy" -}}
{{ .Values.images.pullPolicy | default (empty .Values.images.registry | ternary "Never" "IfNotPresent") }}
{{- end }}

{{/* Where a pod may run, and how it pulls. Takes (list $ .Values.operator). */}}
{{- define "fairlead.placement" -}}
{{- $fields := pick (last .) "priorityClassName" "nodeSelector" "tolerations" "affinity" -}}
{{- $tolerations := $fields.tolerations | default list -}}
{{- if not (has (dict "operator" "Exists") $tolerations) -}}
{{- $queueOnly := dict "key" "fairlead.dev/queue-only" "operator" "Exists" "effect" "NoSchedule" -}}
{{- $_ := set $fields "tolerations" (append $tolerations $queueOnly) -}}
{{- end -}}
{{- $secrets := list -}}
{{- range (first .).Values.images.pullSecrets }}{{ $secrets = append $secrets (dict "name" .) }}{{ end -}}
{{- range $name, $value := set $fields "imagePullSecrets" $secrets }}
{{- if $value }}
{{ dict $name $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* Not empty on OpenShift. Takes the root context. */}}
{{- define "fairlead.openshift" -}}
{{- if kindIs "bool" .Values.openshift -}}
{{ if .Values.openshift }}true{{ end }}
{{- else if .Capabilities.APIVersions.Has "security.openshift.io/v1" -}}
true
{{- end -}}
{{- end }}

{{/* A container's security context under the restricted Pod Security level. OpenShift assigns the ids itself. */}}
{{- define "fairlead.restricted" -}}
runAsNonRoot: true
{{- if not (include "fairlead.openshift" $) }}
runAsUser: 65532
runAsGroup: 65532
{{- end }}
readOnlyRootFilesystem: true
allowPrivilegeEscalation: false
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* Probes of a Quarkus application. Takes the port's name. */}}
{{- define "fairlead.quarkusProbes" -}}
startupProbe:
  httpGet: {path: /q/health/live, port: {{ . }}}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 300
readinessProbe:
  httpGet: {path: /q/health/ready, port: {{ . }}}
  periodSeconds: 2
  timeoutSeconds: 5
livenessProbe:
  httpGet: {path: /q/health/live, port: {{ . }}}
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}

{{/* The operator's user name. Takes the root context. */}}
{{- define "fairlead.operatorUser" -}}
system:serviceaccount:{{ .Release.Namespace }}:fairlead-operator
{{- end }}

{{/* Gives a component's service account a ClusterRole. Takes (list $ "operator" "binding's name" "role's name"). */}}
{{- define "fairlead.clusterRoleBinding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ index . 2 }}
  labels: {{- include "fairlead.componentLabels" (slice . 0 2) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ index . 3 | quote }}}
subjects:
  - {kind: ServiceAccount, name: fairlead-{{ index . 1 }}, namespace: {{ (first .).Release.Namespace | quote }}}
{{- end }}

{{/* Puts a ValidatingAdmissionPolicy in force. Takes (list $ "policy's name"). */}}
{{- define "fairlead.enforce" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ last . }}
  labels: {{- include "fairlead.labels" (first .) | nindent 4 }}
spec:
  policyName: {{ last . }}
  validationActions: [Deny]
{{- end }}

{{/* CEL: the pod, in the request's namespace, whose token makes the request; or an empty string. */}}
{{- define "fairlead.requestingPod" -}}
(request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':') ? request.userInfo.?extra[?'authentication.kubernetes.io/pod-name'].orValue([''])[0] : '')
{{- end }}

{{/* CEL: whether the requester has the verb act-for-others on the jobs of the request's namespace. */}}
{{- define "fairlead.mayActForOthers" -}}
authorizer.group('fairlead.dev').resource('batchjobs').namespace(request.namespace).check('act-for-others').allowed()
{{- end }}

{{/* A validation that only an administrator takes this finalizer off. Without it a run could go uncharged. */}}
{{- define "fairlead.keepsFinalizer" -}}
- expression: >-
    oldObject == null || !('{{ . }}' in oldObject.metadata.?finalizers.orValue([])) ||
    '{{ . }}' in object.metadata.?finalizers.orValue([]) ||
    {{ include "fairlead.mayActForOthers" $ }}
  message: to remove the finalizer {{ . }} takes the verb act-for-others on batchjobs
  reason: Forbidden
{{- end }}

{{/* The rules that Slurm's reading commands take. */}}
{{- define "fairlead.observerRules" -}}
- apiGroups: [fairlead.dev]
  resources: [accounts, gpuinventories, identities, nodeprofiles, partitions, qoses, reservations, schedulingpolicies]
  verbs: [get, list, watch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles]
  resourceNames: [fairlead-observer]
  verbs: [get]
- apiGroups: [""]
  resources: [secrets, services/proxy]
  resourceNames: [fairlead-live]
  verbs: [get]
{{- end }}

{{/* The claim that holds embedded history, or nothing. Takes the root context. */}}
{{- define "fairlead.historyClaim" -}}
{{- $volume := .Values.history.volume -}}
{{- if .Values.history.postgresql.secret -}}
{{- else if $volume.existingClaim -}}
{{ $volume.existingClaim }}
{{- else if ne (toString $volume.enabled) "auto" -}}
{{ if $volume.enabled }}fairlead-history{{ end }}
{{- else -}}
{{- $possible := or $volume.storageClass (lookup "v1" "PersistentVolumeClaim" .Release.Namespace "fairlead-history") -}}
{{- range (lookup "storage.k8s.io/v1" "StorageClass" "" "").items -}}
{{- $possible = or $possible (eq (dig "annotations" "storageclass.kubernetes.io/is-default-class" "" .metadata) "true") -}}
{{- end -}}
{{ if $possible }}fairlead-history{{ end }}
{{- end -}}
{{- end }}

{{/* The command line in the agent's image, which has no shell: the start of a container's command. */}}
{{- define "fairlead.commandLine" -}}
/opt/agent/java/bin/loader, --library-path, /opt/agent/libc, /opt/agent/java/bin/java, -XX:-UsePerfData, -jar, /opt/agent/fairlead-cli.jar
{{- end }}
