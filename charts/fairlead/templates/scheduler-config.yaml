apiVersion: v1
kind: ConfigMap
metadata:
  name: fairlead-scheduler
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "scheduler") | nindent 4 }}
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection: {leaderElect: false}
    clientConnection: {kubeconfig: /etc/fairlead/kubeconfig, qps: {{ int .Values.scheduler.qps }}, burst: {{ int .Values.scheduler.burst }}}
    # A gang's first pods are turned away until its last exists, and should not then sit out a long back-off.
    podInitialBackoffSeconds: 1
    podMaxBackoffSeconds: 2
    # Not every workload's pod can be shown with an affinity to its node, which must be among those that the extender gets.
    percentageOfNodesToScore: 100
    profiles:
      {{- range include "fairlead.schedulerNames" $ | fromJsonArray }}
      - schedulerName: {{ quote . }}
        plugins:
          # Who is preempted is the operator's decision.
          postFilter: {disabled: [{name: "*"}]}
      {{- end }}
    extenders:
      # No managedResources: with that list, pods that ask only for CPUs would go round the extender.
      - urlPrefix: http://127.0.0.2:8888
        filterVerb: filter
        bindVerb: bind
        nodeCacheCapable: true
        # The extender holds the first pods of a large gang for as long as more keep coming, up to 100 s.
        httpTimeout: 120s
  # The extender passes the requests on as the pod's service account, and hides the pods that wait in the queue.
  kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters: [{name: extender, cluster: {server: "http://127.0.0.2:8889"}}]
    contexts: [{name: extender, context: {cluster: extender}}]
    current-context: extender
