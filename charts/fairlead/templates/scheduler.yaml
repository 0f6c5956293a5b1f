{{- /* Managed clusters report versions such as v1.33.1-eks-1234, for which there is no image, and Argo CD just 1.33. */ -}}
{{- $version := regexFind "^[0-9]+\\.[0-9]+(\\.[0-9]+)?" (trimPrefix "v" .Capabilities.KubeVersion.Version) -}}
{{- if not (or $version .Values.scheduler.image.tag) -}}
{{- fail (print "scheduler.image.tag must be set, since none follows from the Kubernetes version " .Capabilities.KubeVersion.Version) -}}
{{- end -}}
{{- $tag := .Values.scheduler.image.tag | default (print "v" $version (eq (len (splitList "." $version)) 2 | ternary ".0" "")) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fairlead-scheduler
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "scheduler") | nindent 4 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "fairlead.selector" "scheduler" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "fairlead.componentLabels" (list $ "scheduler") | nindent 8 }}
      annotations:
        checksum/config: {{ include (print .Template.BasePath "/scheduler-config.yaml") $ | sha256sum }}
        kubectl.kubernetes.io/default-container: extender
    spec:
      serviceAccountName: fairlead-scheduler
      enableServiceLinks: false
      {{- include "fairlead.placement" (list $ .Values.scheduler) | indent 6 }}
      containers:
        - name: extender
          image: {{ include "fairlead.image" (list $ "scheduler-extender") | quote }}
          imagePullPolicy: {{ include "fairlead.pullPolicy" $ }}
          env:
            - {name: JAVA_TOOL_OPTIONS, value: {{ .Values.scheduler.extender.javaOptions | quote }}}
            - {name: QUARKUS_LOG_CONSOLE_JSON_ENABLED, value: {{ eq .Values.logFormat "json" | quote }}}
            - {name: FAIRLEAD_SCHEDULER_ALIASES, value: {{ include "fairlead.schedulerAliases" $ | quote }}}
          ports:
            - {name: http, containerPort: 9000}
          {{- include "fairlead.quarkusProbes" "http" | nindent 10 }}
          resources: {{- toYaml .Values.scheduler.extender.resources | nindent 12 }}
          securityContext: {{- include "fairlead.restricted" $ | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
        - name: kube-scheduler
          image: {{ printf "%s:%s" .Values.scheduler.image.repository $tag | quote }}
          # Skipping the lookup of client CAs spares it a role in kube-system. Tokens are still checked.
          command: [kube-scheduler, --config=/etc/fairlead/config.yaml, --authentication-skip-lookup, --logging-format={{ .Values.logFormat }}]
          ports:
            - {name: https, containerPort: 10259}
          {{- /* It is ready once it has read the cluster through the extender. Before 1.31 it does not tell. */}}
          {{- if semverCompare ">=1.31" (regexFind "^v[0-9]+\\.[0-9]+" $tag | default "1.30") }}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 5
          {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            initialDelaySeconds: 15
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.scheduler.resources | nindent 12 }}
          securityContext: {{- include "fairlead.restricted" $ | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/fairlead, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: config, configMap: {name: fairlead-scheduler}}
