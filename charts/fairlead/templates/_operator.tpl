{{/* The operator's ports, as YAML. Fails if one is taken. Takes the root context. */}}
{{- define "fairlead.operatorPorts" -}}
{{- $given := .Values.operator.ports | default dict -}}
{{- $ports := dict "http" ($given.http | default 8080 | int | toString) "live" ($given.live | default 8081 | int | toString) -}}
{{- if eq $ports.http $ports.live -}}
{{- fail (print "operator.ports.live and operator.ports.http must differ, and both are " $ports.live) -}}
{{- end -}}
{{- $onNodes := dict "2379" "etcd" "2380" "etcd" "6443" "the API server" "10248" "the kubelet" "10249" "kube-proxy"
      "10250" "the kubelet" "10255" "the kubelet" "10256" "kube-proxy" "10257" "kube-controller-manager" "10259" "kube-scheduler" -}}
{{- range $name, $port := $ports -}}
{{- if and $.Values.operator.hostNetwork (hasKey $onNodes $port) -}}
{{- fail (printf "operator.ports.%s: with operator.hostNetwork, port %s belongs to %s; choose another, such as 9443" $name $port (get $onNodes $port)) -}}
{{- end -}}
{{- end -}}
{{ toYaml $ports }}
{{- end }}

{{/*
How jobs' pods pull the agent's image. Without a Secret of their own they cannot ask a private registry, and take the
image that the plugin's pod has brought to their node. Takes the root context.
*/}}
{{- define "fairlead.agentPullPolicy" -}}
{{- $policy := include "fairlead.pullPolicy" $ -}}
{{- if and (eq $policy "Always") .Values.images.pullSecrets (not .Values.images.jobPullSecrets) -}}
IfNotPresent
{{- else -}}
{{ $policy }}
{{- end -}}
{{- end }}

{{/* The operator's variables for mail. Fails if none could be sent. Takes the values under mail. */}}
{{- define "fairlead.mailVariables" -}}
{{- if not .from -}}
{{- fail "mail.from: with mail.host, give the sender's address, such as fairlead@example.org" -}}
{{- end -}}
{{- if not (or .domain .allowedDomains) -}}
{{- fail "mail.domain: with mail.host, say who may be mailed, here or in mail.allowedDomains" -}}
{{- end -}}
- {name: FAIRLEAD_MAIL_HOST, value: {{ quote .host }}}
- {name: FAIRLEAD_MAIL_PORT, value: {{ .port | default 587 | int | quote }}}
- {name: FAIRLEAD_MAIL_TLS, value: {{ .tls | default "starttls" | quote }}}
- {name: FAIRLEAD_MAIL_FROM, value: {{ quote .from }}}
- {name: FAIRLEAD_MAIL_OWNER_ONLY, value: {{ .ownerOnly | default false | quote }}}
{{- with .domain }}
- {name: FAIRLEAD_MAIL_DOMAIN, value: {{ quote . }}}
{{- end }}
{{- with .allowedDomains }}
- {name: FAIRLEAD_MAIL_ALLOWED_DOMAINS, value: {{ join "," . | quote }}}
{{- end }}
{{- if .secret }}
- {name: FAIRLEAD_MAIL_SECRET_DIRECTORY, value: /etc/fairlead/mail}
{{- end }}
{{- end }}
