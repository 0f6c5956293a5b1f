package dev.fairlead.operator.workload;

import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds that the operator may read to learn of a group. The chart's operator-rbac.yaml lists the same. */
enum OwnerKind {
    JOB("batch", "Job", "/spec/suspend"),
    STATEFUL_SET("apps", "StatefulSet", null),
    JOB_SET("jobset.x-k8s.io", "JobSet", "/spec/suspend"),
    LEADER_WORKER_SET("leaderworkerset.x-k8s.io", "LeaderWorkerSet", null),
    POD_GROUP("scheduling.x-k8s.io", "PodGroup", null),
    TRAIN_JOB("trainer.kubeflow.org", "TrainJob", "/spec/suspend"),
    PYTORCH_JOB("kubeflow.org", "PyTorchJob", "/spec/runPolicy/suspend"),
    TF_JOB("kubeflow.org", "TFJob", "/spec/runPolicy/suspend"),
    XGBOOST_JOB("kubeflow.org", "XGBoostJob", "/spec/runPolicy/suspend"),
    PADDLE_JOB("kubeflow.org", "PaddleJob", "/spec/runPolicy/suspend"),
    JAX_JOB("kubeflow.org", "JAXJob", "/spec/runPolicy/suspend"),
    MPI_JOB("kubeflow.org", "MPIJob", "/spec/runPolicy/suspend"),
    RAY_CLUSTER("ray.io", "RayCluster", "/spec/suspend"),
    RAY_JOB("ray.io", "RayJob", "/spec/suspend");

    final String group;
    final String kind;

    /** A JSON pointer. */
    final @Nullable String suspendField;

    OwnerKind(String group, String kind, @Nullable String suspendField) {
        this.group = group;
        this.kind = kind;
        this.suspendField = suspendField;
    }

    static Optional<OwnerKind> of(OwnerReference reference) {
        return Arrays.stream(values())
                .filter(each -> each.kind.equals(reference.getKind())
                        && reference.getApiVersion().matches(Pattern.quote(each.group) + "/v[a-z0-9]+"))
                .findFirst();
    }
}
