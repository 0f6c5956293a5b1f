{{- $several := gt (int .Values.operator.replicas) 1 }}
{{- $database := .Values.history.postgresql }}
{{- $claim := include "fairlead.historyClaim" $ }}
{{- $mail := .Values.mail | default dict }}
{{- $ports := include "fairlead.operatorPorts" $ | fromYaml }}
{{- if and $several (not $database.secret) }}
{{- fail "operator.replicas: more than one takes history.postgresql.secret, since the embedded database serves a single pod" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fairlead-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  {{- if and $several .Values.operator.hostNetwork }}
  # A further pod would need a further node with these ports free.
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  {{- else if $several }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  {{- else }}
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "fairlead.selector" "operator" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 8 }}
    spec:
      serviceAccountName: fairlead-operator
      enableServiceLinks: false
      {{- include "fairlead.placement" (list $ .Values.operator) | indent 6 }}
      {{- if .Values.operator.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- if not (include "fairlead.openshift" $) }}
      securityContext: {fsGroup: 65532}
      {{- end }}
      {{- if $several }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "fairlead.selector" "operator" | nindent 14 }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "fairlead.image" (list $ "operator") | quote }}
          imagePullPolicy: {{ include "fairlead.pullPolicy" $ }}
          env:
            - {name: JAVA_TOOL_OPTIONS, value: {{ .Values.operator.javaOptions | quote }}}
            - {name: FAIRLEAD_NAMESPACE, value: {{ .Release.Namespace | quote }}}
            - {name: FAIRLEAD_AGENT_IMAGE, value: {{ include "fairlead.image" (list $ "job-agent") | quote }}}
            - {name: FAIRLEAD_AGENT_PULL_POLICY, value: {{ include "fairlead.agentPullPolicy" $ }}}
            {{- with .Values.images.jobPullSecrets }}
            - {name: FAIRLEAD_AGENT_PULL_SECRETS, value: {{ join "," . | quote }}}
            {{- end }}
            {{- with .Values.images.pause }}
            - {name: FAIRLEAD_PAUSE_IMAGE, value: {{ quote . }}}
            {{- end }}
            - {name: QUARKUS_HTTP_PORT, value: {{ $ports.live | quote }}}
            - {name: QUARKUS_MANAGEMENT_PORT, value: {{ $ports.http | quote }}}
            - {name: FAIRLEAD_NODE_LOST_AFTER, value: {{ .Values.operator.nodeLostAfter | quote }}}
            - {name: FAIRLEAD_START_DEADLINE, value: {{ .Values.operator.startDeadline | quote }}}
            - {name: FAIRLEAD_WORKLOADS_ENABLED, value: {{ include "fairlead.workloads" $ | empty | not | quote }}}
            {{- with include "fairlead.schedulerAliases" $ }}
            - {name: FAIRLEAD_SCHEDULER_ALIASES, value: {{ quote . }}}
            {{- end }}
            - {name: FAIRLEAD_STANDBY, value: {{ quote $several }}}
            - {name: FAIRLEAD_HISTORY_RETENTION, value: {{ .Values.history.retention | quote }}}
            - {name: FAIRLEAD_HISTORY_DURABLE, value: {{ or $claim $database.secret | empty | not | quote }}}
            {{- if $database.secret }}
            - name: FAIRLEAD_HISTORY_URL
              valueFrom: {secretKeyRef: {name: {{ $database.secret | quote }}, key: {{ $database.key | quote }}}}
            {{- end }}
            {{- if $mail.host }}
            {{- include "fairlead.mailVariables" $mail | nindent 12 }}
            {{- end }}
            - {name: QUARKUS_LOG_CONSOLE_JSON_ENABLED, value: {{ eq .Values.logFormat "json" | quote }}}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          ports:
            - {name: http, containerPort: {{ $ports.http }}}
            - {name: live, containerPort: {{ $ports.live }}}
          {{- include "fairlead.quarkusProbes" "http" | nindent 10 }}
          resources: {{- toYaml .Values.operator.resources | nindent 12 }}
          securityContext: {{- include "fairlead.restricted" $ | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: history, mountPath: /var/lib/fairlead}
            {{- if and $mail.host $mail.secret }}
            - {name: mail, mountPath: /etc/fairlead/mail, readOnly: true}
            {{- end }}
      volumes:
        {{- if and $mail.host $mail.secret }}
        # Optional, so that scheduling goes on if the Secret is missing.
        - {name: mail, secret: {secretName: {{ $mail.secret | quote }}, optional: true}}
        {{- end }}
        - {name: tmp, emptyDir: {}}
        {{- if $claim }}
        - {name: history, persistentVolumeClaim: {claimName: {{ $claim | quote }}}}
        {{- else }}
        - {name: history, emptyDir: {}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: fairlead-live
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
spec:
  selector: {{- include "fairlead.selector" "operator" | nindent 4 }}
    fairlead.dev/leader: "true"
  ports:
    - {port: 80, targetPort: live}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fairlead-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "fairlead.selector" "operator" | nindent 6 }}
