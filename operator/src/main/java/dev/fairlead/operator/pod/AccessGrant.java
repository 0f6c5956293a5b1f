package dev.fairlead.operator.pod;

import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.lifecycle.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleRef;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import java.util.List;

/**
 * The Role and RoleBinding that let a job's owner into one of its pods. The admission policy fairlead-operator-roles
 * allows the operator these and no others.
 */
public record AccessGrant(Pod pod) {
    private static final String RBAC = "rbac.authorization.k8s.io";

    /** What to delete, the binding first. Only their names are of use. */
    public List<HasMetadata> objects() {
        return List.of(binding(List.of()), role());
    }

    Role role() {
        String name = pod.getMetadata().getName();
        String container = new PodState(pod).mainName();
        PolicyRule connect = new PolicyRuleBuilder()
                .withApiGroups("")
                .withResources("pods/exec", "pods/attach", "pods/portforward")
                .withResourceNames(name)
                .withVerbs("get", "create")
                .build();
        // RBAC knows no containers, and a Partition's sidecar may be privileged. The policy fairlead-containers reads
        // this rule.
        PolicyRule ownContainer = new PolicyRuleBuilder()
                .withApiGroups(Fairlead.GROUP)
                .withResources("containers")
                .withResourceNames(name, name + "/" + container)
                .withVerbs("enter")
                .build();
        return new RoleBuilder()
                .withMetadata(metadata())
                .withRules(connect, ownContainer)
                .build();
    }

    RoleBinding binding(List<String> users) {
        return new RoleBindingBuilder()
                .withMetadata(metadata())
                .withRoleRef(new RoleRef(RBAC, "Role", metadata().getName()))
                .withSubjects(users.stream()
                        .map(user -> new Subject(RBAC, "User", user, null))
                        .toList())
                .build();
    }

    /** Should the pod go behind the operator's back, the garbage collector takes these too. */
    private ObjectMeta metadata() {
        return new ObjectMetaBuilder()
                .withNamespace(pod.getMetadata().getNamespace())
                .withName("fairlead-access-" + pod.getMetadata().getName())
                .addNewOwnerReference()
                .withApiVersion("v1")
                .withKind("Pod")
                .withName(pod.getMetadata().getName())
                .withUid(pod.getMetadata().getUid())
                .endOwnerReference()
                .build();
    }
}
