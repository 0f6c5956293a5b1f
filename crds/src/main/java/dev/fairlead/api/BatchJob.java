package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Fairlead.GROUP)
@Version(Fairlead.VERSION)
// Left to Fabric8, these would be worked out anew for each object, with regular expressions.
@Singular("batchjob")
@Plural("batchjobs")
@ShortNames("bj")
@Categories("fairlead")
@JsonClassDescription("A batch job: what sbatch submits.")
@ValidationRule(value = "has(self.spec)", message = "needs a spec, such as spec: {image: busybox, command: [date]}")
@ValidationRule(value = JobSyntax.MOVES_ONLY_WHILE_WAITING, message = JobSyntax.MOVES_ONLY_WHILE_WAITING_HINT)
@AdditionalPrinterColumn(name = "JobId", jsonPath = ".status.id", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Partition", jsonPath = ".status.partition")
@AdditionalPrinterColumn(name = "Account", jsonPath = ".status.account")
@AdditionalPrinterColumn(name = "User", jsonPath = ".status.user")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".status.nodeList")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "GPUs", jsonPath = ".status.gpus", priority = 1)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
public class BatchJob extends CustomResource<BatchJobSpec, BatchJobStatus> implements Namespaced {}
