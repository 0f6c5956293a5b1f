{{- $plugin := .Values.devicePlugin -}}
{{- $real := include "fairlead.realCards" $ -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: fairlead-device-plugin
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "device-plugin") | nindent 4 }}
spec:
  # Running jobs do not notice an upgrade; a node only starts no GPU job for some seconds.
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 25%}}
  selector:
    matchLabels: {{- include "fairlead.selector" "device-plugin" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "fairlead.componentLabels" (list $ "device-plugin") | nindent 8 }}
    spec:
      serviceAccountName: fairlead-device-plugin
      enableServiceLinks: false
      # To measure the processes of jobs, which cgroups and NVML name by their ids on the node.
      hostPID: true
      {{- include "fairlead.nodePlacement" (list $ $plugin.nodeSelector) | indent 6 }}
      {{- if .Values.images.pullSecrets }}
      initContainers:
        # Brings the agent's image to the node for jobs, whose namespaces lack the pull Secrets. The kubelet does not
        # remove an image while it has a container of it, even one that has ended.
        - name: agent-image
          image: {{ include "fairlead.image" (list $ "job-agent") | quote }}
          imagePullPolicy: {{ include "fairlead.pullPolicy" $ }}
          command: [{{ include "fairlead.commandLine" $ }}, --version]
          resources: {{- toYaml $plugin.resources | nindent 12 }}
          securityContext: {{- include "fairlead.restricted" $ | nindent 12 }}
      {{- end }}
      containers:
        - name: device-plugin
          image: {{ include "fairlead.image" (list $ "device-plugin") | quote }}
          imagePullPolicy: {{ include "fairlead.pullPolicy" $ }}
          args:
            - serve
            - --node=$(NODE_NAME)
            - --host-root=/host
            {{- include "fairlead.driverRootArgument" $ | indent 12 }}
            - {{ print "--runtime-socket=" $plugin.runtimeSocket | quote }}
            - --injection={{ $plugin.injection }}
            - --check-interval={{ $plugin.health.interval }}
            - --probation={{ $plugin.health.probation }}
            {{- range $plugin.health.ignoredXids }}
            - --ignore-xid={{ int . }}
            {{- end }}
            {{- range $plugin.health.fatalXids }}
            - --fatal-xid={{ int . }}
            {{- end }}
            - --mps={{ $plugin.mps.enabled }}
            {{- if $plugin.limitShardMemory }}
            - --limit-shard-memory
            {{- end }}
            {{- with $plugin.simulate }}
            - {{ print "--simulate=" (toJson .) | quote }}
            {{- end }}
          env:
            - {name: JAVA_TOOL_OPTIONS, value: {{ $plugin.javaOptions | quote }}}
            - {name: MALLOC_ARENA_MAX, value: "1"}
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 30
            timeoutSeconds: 5
          terminationMessagePath: /tmp/termination-log
          resources: {{- toYaml $plugin.resources | nindent 12 }}
          securityContext:
            # The kubelet's sockets belong to root.
            runAsUser: 0
            readOnlyRootFilesystem: true
            {{- /* OpenShift's SELinux keeps other containers from those sockets. */}}
            {{- if or $real (include "fairlead.openshift" $) }}
            privileged: true
            {{- else }}
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            {{- end }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: device-plugins, mountPath: /var/lib/kubelet/device-plugins}
            - {name: pod-resources, mountPath: /var/lib/kubelet/pod-resources, readOnly: true}
            # NVIDIA's DRA driver, which would hand out the same cards, registers here.
            - {name: plugins-registry, mountPath: /var/lib/kubelet/plugins_registry, readOnly: true}
            - {name: cgroups, mountPath: /var/lib/cgroup, readOnly: true}
            # For the logs of steps. Without the propagation, this pod would keep other pods' volumes mounted.
            - {name: pods, mountPath: /var/lib/kubelet/pods, readOnly: true, mountPropagation: HostToContainer}
            {{- if $real }}
            # For the plugin's own CDI specification.
            - {name: cdi, mountPath: /run/cdi}
            {{- include "fairlead.hostMounts" $ | nindent 12 }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        # The kubelet keeps this folder here whatever its --root-dir is.
        - {name: device-plugins, hostPath: {path: /var/lib/kubelet/device-plugins}}
        - {name: pod-resources, hostPath: {path: {{ print $plugin.kubeletRoot "/pod-resources" | quote }}}}
        - {name: plugins-registry, hostPath: {path: {{ print $plugin.kubeletRoot "/plugins_registry" | quote }}}}
        - {name: cgroups, hostPath: {path: /sys/fs/cgroup}}
        - {name: pods, hostPath: {path: {{ print $plugin.kubeletRoot "/pods" | quote }}}}
        {{- if $real }}
        - {name: cdi, hostPath: {path: /run/cdi, type: DirectoryOrCreate}}
        {{- include "fairlead.hostVolumes" $ | nindent 8 }}
        {{- end }}
