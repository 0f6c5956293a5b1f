# The extender and the device plugin believe a pod's allocation, the operator its job's container, and the agent its
# script and orders, so no one but the operator may write them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-allocations
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      # A write of status can change annotations too, and those of a Binding land on its pod.
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [pods, pods/status, pods/binding, bindings]
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}'
    # These see every pod of the cluster, and the API server converts a pod four times for a policy that matches.
    - name: writes-what-is-guarded
      expression: >-
        oldObject == null ? has(object.metadata.annotations) || has(object.metadata.finalizers) :
        object.metadata.?annotations != oldObject.metadata.?annotations ||
        object.metadata.?finalizers != oldObject.metadata.?finalizers ||
        ('fairlead.dev/adopted' in oldObject.metadata.?annotations.orValue({}) &&
          object.metadata.?labels != oldObject.metadata.?labels)
  variables:
    - name: changed
      expression: >-
        ['allocation', 'container', 'briefing', 'script', 'orders', 'peers', 'time-limit', 'told', 'passwd', 'group',
        'adopted', 'access']
        .map(name, 'fairlead.dev/' + name)
        .filter(name, object.metadata.?annotations[?name] !=
          (oldObject == null ? optional.none() : oldObject.metadata.?annotations[?name]))
  validations:
    {{- include "fairlead.keepsFinalizer" "fairlead.dev/allocation" | nindent 4 }}
    - expression: >-
        !('fairlead.dev/allocation' in object.metadata.?finalizers.orValue([])) ||
        (oldObject != null && 'fairlead.dev/allocation' in oldObject.metadata.?finalizers.orValue([]))
      message: only Fairlead's operator may add the finalizer fairlead.dev/allocation
      reason: Forbidden
    # The policy fairlead-evictions finds the pod by this label.
    - expression: >-
        oldObject == null || !('fairlead.dev/adopted' in oldObject.metadata.?annotations.orValue({})) ||
        'fairlead.dev/job-id' in object.metadata.?labels.orValue({})
      message: only Fairlead's operator may remove the label fairlead.dev/job-id from a workload's pod
      reason: Forbidden
    - expression: size(variables.changed) == 0
      messageExpression: >-
        "only Fairlead's operator may set, change or remove the annotation " + variables.changed[0]
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-allocations") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-queue
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  {{- $containers := include "fairlead.containers" $ }}
  {{- $holds := include "fairlead.asksForOurs" $ }}
  {{- $names := include "fairlead.schedulerNames" $ }}
  matchConditions:
    - name: could-break-a-rule
      expression: >-
        request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
        ? size(object.spec.containers) > 1 || has(object.spec.initContainers)
        : object.spec.?schedulerName.orValue('') in {{ $names }} ||
          {{ $containers }}.exists(c, {{ $holds }})
  variables:
    - name: byOperator
      expression: request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
    - name: queues
      expression: >-
        object.spec.?schedulerName.orValue('') in {{ $names }}
    - name: holders
      expression: >-
        {{ $containers }}.filter(c, {{ $holds }}).map(c, c.name)
  validations:
    {{- if include "fairlead.workloads" $ }}
    - expression: variables.byOperator || object.spec.?nodeName.orValue('') == ''
      message: >-
        spec.nodeName would take this pod past Fairlead's queue; leave it out, set spec.schedulerName: fairlead, and
        choose the node with the nodeSelector kubernetes.io/hostname
      reason: Forbidden
    - expression: variables.byOperator || variables.queues
      messageExpression: >-
        'container ' + variables.holders[0] + ' asks for fairlead.dev resources, which only the queue hands out;' +
        ' set spec.schedulerName: fairlead, or submit a BatchJob with gres: [gpu:1]'
      reason: Forbidden
    # The health checks' resource shows all of a node's cards.
    - expression: >-
        variables.byOperator ||
        {{ $containers }}.all(c, dyn(c).?resources.?limits.orValue({}).all(name,
        !name.startsWith('fairlead.dev/') || name in ['fairlead.dev/gpu', 'fairlead.dev/shard', 'fairlead.dev/mps']))
      message: of the fairlead.dev resources, a pod may ask for fairlead.dev/gpu, fairlead.dev/shard or fairlead.dev/mps
      reason: Forbidden
    {{- else }}
    - expression: variables.byOperator || !variables.queues
      message: >-
        spec.schedulerName: fairlead serves only the pods of BatchJobs, since the chart's workloads.enabled is off;
        submit a BatchJob instead
      reason: Forbidden
    - expression: variables.byOperator || size(variables.holders) == 0
      messageExpression: >-
        'container ' + variables.holders[0] + ' asks for fairlead.dev resources, which only the queue hands out;' +
        ' submit a BatchJob with gres: [gpu:1] instead'
      reason: Forbidden
    {{- end }}
    # The kubelet does not report the devices of init containers, so the plugin could not tell who holds a card.
    - expression: >-
        size(variables.holders) <= 1 && !object.spec.?initContainers.orValue([]).exists(c, c.name in variables.holders)
      message: >-
        only the job's own container may hold fairlead.dev resources, not a second one or an init container; ask for
        all of them in one of spec.containers
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-queue") }}
---
# A kubelet that has begun a grace period cannot be hurried, so a long one would outlast time limits and preemption.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-grace
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [DELETE]
        resources: [pods]
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods/eviction]
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}'
    # An eviction shows only the name of its pod.
    - name: of-a-job
      expression: >-
        request.operation == 'DELETE'
        ? 'fairlead.dev/allocation' in oldObject.metadata.?finalizers.orValue([])
        : request.name.matches('-[0-9]+-[0-9]+-[0-9]+$')
  variables:
    - name: options
      expression: "request.operation == 'DELETE' ? dyn(request.options) : dyn(object).?deleteOptions.orValue({})"
    - name: grace
      expression: int(variables.options.?gracePeriodSeconds.orValue(0))
  validations:
    - expression: >-
        variables.grace <= 600 ||
        (request.operation == 'DELETE' && variables.grace <= oldObject.spec.?terminationGracePeriodSeconds.orValue(0)) ||
        {{ include "fairlead.mayActForOthers" $ }}
      message: a job's pod can be given a grace period of 600 s at most
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-grace") }}
---
# A workload is planned and charged for what its pods requested, so they must not grow in place.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-resize
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [pods/resize]
  matchConditions:
    - name: of-an-adopted-pod
      expression: "'fairlead.dev/adopted' in oldObject.metadata.?annotations.orValue({})"
  variables:
    - name: before
      expression: oldObject.spec.containers + oldObject.spec.?initContainers.orValue([])
    - name: grows
      expression: >-
        object.spec.?resources != oldObject.spec.?resources ||
        {{ $containers }}.exists(c, variables.before.exists(b, b.name == c.name && ['cpu', 'memory'].exists(name,
        quantity(string(dyn(c).?resources.?requests[?name].orValue('0'))).isGreaterThan(
        quantity(string(dyn(b).?resources.?requests[?name].orValue('0')))))))
  validations:
    - expression: >-
        !variables.grows ||
        {{ include "fairlead.mayActForOthers" $ }}
      message: >-
        the requests of a job's pod cannot grow in place, since the queue has not set that room aside; make a new pod
        with the larger requests
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-resize") }}
