package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Fairlead.GROUP)
@Version(Fairlead.VERSION)
@ShortNames("nprof")
@Categories("fairlead")
@JsonClassDescription("Settings for the nodes that it selects: Slurm's NodeName= and gres.conf lines.")
@AdditionalPrinterColumn(name = "Weight", jsonPath = ".spec.weight", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "GPUs", jsonPath = ".spec.gpus", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Shards/GPU",
        jsonPath = ".spec.shardsPerGpu",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "MPS/GPU", jsonPath = ".spec.mpsPerGpu", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Selector", jsonPath = ".spec.nodeSelector", priority = 1)
@AdditionalPrinterColumn(name = "Features", jsonPath = ".spec.features", priority = 1)
@SchemaSwap(originalType = NodeProfile.class, fieldName = "status", targetType = NodeProfileStatus.class)
public class NodeProfile extends CustomResource<NodeProfileSpec, ReconciledStatus> {
    /** A status that is read is a {@link NodeProfileStatus}. The declared type is the one that programs rely on. */
    @Override
    @JsonDeserialize(as = NodeProfileStatus.class)
    public void setStatus(ReconciledStatus status) {
        super.setStatus(status);
    }
}
