{{- if .Values.login.enabled }}
{{- $login := .Values.login }}
{{- $shared := $login.sharedVolume }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fairlead-login
  namespace: {{ $login.namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "login") | nindent 4 }}
{{- $bindings := dict "user" "RoleBinding" "observer" "ClusterRoleBinding" }}
{{- if ne (toString $login.attachToAnyPod) "false" }}
{{- $_ := set $bindings "interactive" "RoleBinding" }}
{{- end }}
{{- range $role, $kind := $bindings }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: fairlead-login-{{ $role }}
  {{- if eq $kind "RoleBinding" }}
  namespace: {{ $login.namespace | quote }}
  {{- end }}
  labels: {{- include "fairlead.componentLabels" (list $ "login") | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fairlead-{{ $role }}}
subjects:
  - {kind: ServiceAccount, name: fairlead-login, namespace: {{ $login.namespace | quote }}}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fairlead-login
  namespace: {{ $login.namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "login") | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "fairlead.selector" "login" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "fairlead.componentLabels" (list $ "login") | nindent 8 }}
      annotations:
        # sshd starts a shell with none of the container's variables.
        fairlead.dev/profile: |
          export PATH=/fairlead/agent/bin:$PATH
          export KUBERNETES_SERVICE_HOST=${KUBERNETES_SERVICE_HOST:-kubernetes.default.svc} KUBERNETES_SERVICE_PORT=${KUBERNETES_SERVICE_PORT:-443}
    spec:
      serviceAccountName: fairlead-login
      hostname: login
      shareProcessNamespace: true
      {{- include "fairlead.placement" (list $ $login) | indent 6 }}
      initContainers:
        - name: commands
          image: {{ include "fairlead.image" (list $ "job-agent") | quote }}
          imagePullPolicy: {{ include "fairlead.pullPolicy" $ }}
          args: [setup, /opt/agent]
          securityContext: {{- include "fairlead.restricted" $ | nindent 12 }}
          volumeMounts:
            - {name: commands, mountPath: /fairlead/agent}
      containers:
        - name: login
          image: {{ $login.image | quote }}
          command: {{ toJson $login.command }}
          {{- with omit $login.container "env" "volumeMounts" }}
          {{- toYaml . | nindent 10 }}
          {{- end }}
          env:
            - {name: PATH, value: "/fairlead/agent/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
            {{- with $login.container.env }}{{ toYaml . | nindent 12 }}{{ end }}
          volumeMounts:
            - {name: commands, mountPath: /fairlead/agent, readOnly: true}
            - {name: profile, mountPath: /etc/profile.d/fairlead.sh, subPath: profile}
            {{- if $shared }}
            - {name: shared, mountPath: {{ $shared.mountPath | quote }}}
            {{- end }}
            {{- with $login.container.volumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - {name: commands, emptyDir: {}}
        - name: profile
          downwardAPI:
            items: [{path: profile, fieldRef: {fieldPath: "metadata.annotations['fairlead.dev/profile']"}}]
        {{- if $shared.claimName }}
        - {name: shared, persistentVolumeClaim: {claimName: {{ $shared.claimName | quote }}}}
        {{- else if $shared.hostPath }}
        - {name: shared, hostPath: {path: {{ $shared.hostPath | quote }}, type: Directory}}
        {{- else if $shared.nfs }}
        {{- $export := splitn ":/" 2 $shared.nfs }}
        - {name: shared, nfs: {server: {{ $export._0 | quote }}, path: {{ print "/" $export._1 | quote }}}}
        {{- end }}
        {{- with $login.volumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
