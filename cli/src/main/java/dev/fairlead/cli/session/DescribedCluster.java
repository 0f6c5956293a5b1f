package dev.fairlead.cli.session;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Account;
import dev.fairlead.api.AccountSpec;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.Reservation;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Manifests;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.translation.IdleCluster;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An idle cluster that files describe. */
final class DescribedCluster {
    private final Shell shell;
    private final List<HasMetadata> objects;
    private final boolean hasAccounts;

    DescribedCluster(List<Path> paths, Shell shell) {
        Manifests manifests = new Manifests(paths);
        manifests.notes().forEach(shell::warn);
        if (manifests.objects().isEmpty()) {
            throw new BadInputException(paths.getFirst() + ": it holds neither manifests nor Slurm's files");
        }
        this.shell = shell;
        this.objects = new ArrayList<>(manifests.objects());
        this.hasAccounts = objects.stream().anyMatch(Account.class::isInstance);
        manifests.problems(rules()).forEach(shell::warn);
        if (objects.stream().anyMatch(Reservation.class::isInstance)) {
            IdleCluster.reservations(objects, moment().snapshot()).stream()
                    .filter(reading -> reading.problem() != null)
                    .forEach(reading -> shell.warn("Reservation " + reading.name() + ": " + reading.problem()));
        }
        if (!manifests.otherKinds().isEmpty()) {
            shell.warn("kinds of object that were not read: " + String.join(", ", manifests.otherKinds()));
        }
    }

    Rulebook rules() {
        return Rulebook.of(objects);
    }

    Object answer(String route) {
        String[] parts = route.split("\\?", 2);
        return new LiveView().answer(parts[0], parts.length == 1 ? "" : parts[1], moment());
    }

    private Moment moment() {
        return Moment.described(objects, rules(), shell.clock().instant());
    }

    /** Nothing runs here, so any image will do; and where no accounts are described, so will any account and QOS. */
    void admit(ObjectNode job) {
        job.put("image", "any");
        if (hasAccounts) {
            return;
        }
        Account account = new Account();
        account.getMetadata().setName(job.path("account").asText("default"));
        account.setSpec(new AccountSpec());
        account.getSpec().isDefault = true;
        objects.add(account);
        if (job.has("qos")) {
            Qos qos = new Qos();
            qos.getMetadata().setName(job.path("qos").asText());
            account.getSpec().defaultQos = qos.getMetadata().getName();
            objects.add(qos);
        }
        for (HasMetadata object : objects) {
            if (object instanceof Partition partition && partition.getSpec() != null) {
                partition.getSpec().allowAccounts = job.has("account") ? partition.getSpec().allowAccounts : List.of();
                partition.getSpec().allowQos = job.has("qos") ? partition.getSpec().allowQos : List.of();
            }
        }
    }
}
