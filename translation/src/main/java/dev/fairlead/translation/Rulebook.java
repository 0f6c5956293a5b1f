package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.fairlead.api.Account;
import dev.fairlead.api.AccountSpec;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.Identity;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PartitionSpec;
import dev.fairlead.api.Qos;
import dev.fairlead.api.QosSpec;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.SchedulingPolicySpec;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.usage.Usage;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The policy objects read together: the {@link Policy} that they make, and what is wrong with each. Immutable. */
public final class Rulebook {
    private final Map<String, String> problems = new HashMap<>();
    private final Map<String, PodDefaults> podDefaults = new HashMap<>();
    private final Map<String, CardUsePolicy> cardUse = new HashMap<>();
    private final People people = new People();
    private final Map<Association, Long> importedUsage = new LinkedHashMap<>();
    private final ImportedBudgets importedBudgets = new ImportedBudgets();
    private final Policy policy;
    private final NodePrograms programs;
    private final DeclaredPools pools;
    private final SettingsReader.OperatorSettings operatorSettings;
    private final Map<PlainJob, PodNeeds> plainNeeds = new ConcurrentHashMap<>();

    /** Jobs without a template of their own. */
    private record PlainJob(String partition, boolean namesImage, boolean asksForCards) {}

    /** Reads the policy objects among these. One that is unusable harms no other. */
    public static Rulebook of(Collection<? extends HasMetadata> resources) {
        return new Rulebook(resources);
    }

    private Rulebook(Collection<? extends HasMetadata> resources) {
        Policy.Builder builder = Policy.builder();
        List<dev.fairlead.policy.Account> accounts = new ArrayList<>();
        Map<String, String> accountFaults = new HashMap<>();
        List<HasMetadata> distinct = withoutDuplicateNames(resources);
        List<HasMetadata> withReadablePrograms = new ArrayList<>();
        SettingsReader.OperatorSettings read = SettingsReader.OperatorSettings.DEFAULT;
        for (HasMetadata resource : distinct) {
            String name = nameOf(resource);
            try {
                NodePrograms.requireReadable(resource);
                // A partition with any other fault still owes its running jobs their epilogs.
                withReadablePrograms.add(resource);
                switch (resource) {
                    case Partition partition -> {
                        PartitionSpec spec = requireNonNullElseGet(partition.getSpec(), PartitionSpec::new);
                        podDefaults.put(name, PodDefaults.of(spec));
                        cardUse.put(name, CardUsePolicy.read(spec));
                        builder.partition(PartitionReader.read(name, spec));
                    }
                    case Qos qos -> {
                        QosSpec spec = requireNonNullElseGet(qos.getSpec(), QosSpec::new);
                        importedBudgets.add(name, spec);
                        builder.qos(AccountReader.read(name, spec));
                    }
                    case Account account -> {
                        importedBudgets.add(AccountReader.entries(name, specOf(account)));
                        accounts.add(AccountReader.read(name, specOf(account)));
                        importedUsage.putAll(AccountReader.importedUsage(name, specOf(account)));
                    }
                    case Identity identity
                    when identity.getSpec() != null ->
                        people.add(identity).ifPresent(clash -> problems.put(key(resource), clash));
                    case SchedulingPolicy settings ->
                        read = SettingsReader.readInto(
                                builder, requireNonNullElseGet(settings.getSpec(), SchedulingPolicySpec::new));
                    default -> {}
                }
            } catch (InvalidRequestException unreadable) {
                String fault = String.valueOf(unreadable.getMessage());
                problems.put(key(resource), fault);
                switch (resource) {
                    case Partition _ -> builder.faultyPartition(name, fault);
                    case Qos _ -> builder.faultyQos(name, fault);
                    case Account account -> {
                        accounts.add(AccountReader.outline(name, specOf(account)));
                        accountFaults.put(name, fault);
                    }
                    default -> {}
                }
            }
        }
        operatorSettings = read;
        policy = builder.accounts(new AccountTree(accounts, accountFaults)).build();
        programs = new NodePrograms(withReadablePrograms, policy);
        pools = new DeclaredPools(distinct, (profile, fault) -> problems.put(key(profile), fault));
        CrossChecks crossChecks = new CrossChecks(policy);
        for (HasMetadata resource : distinct) {
            crossChecks.problem(resource).ifPresent(problem -> problems.putIfAbsent(key(resource), problem));
        }
    }

    /** Of two that claim one name, the older keeps it. */
    private List<HasMetadata> withoutDuplicateNames(Collection<? extends HasMetadata> resources) {
        List<HasMetadata> oldestFirst = new ArrayList<>(resources);
        oldestFirst.sort(Comparator.<HasMetadata, String>comparing(
                        resource -> requireNonNullElse(resource.getMetadata().getCreationTimestamp(), ""))
                .thenComparing(resource -> resource.getMetadata().getName()));
        Map<String, HasMetadata> holders = new HashMap<>();
        List<HasMetadata> distinct = new ArrayList<>();
        for (HasMetadata resource : oldestFirst) {
            HasMetadata holder = holders.putIfAbsent(resource.getKind() + "/" + nameOf(resource), resource);
            if (holder == null) {
                distinct.add(resource);
            } else {
                problems.put(key(resource), "the name " + nameOf(resource) + " is taken by " + key(holder));
            }
        }
        return distinct;
    }

    public Policy policy() {
        return policy;
    }

    /** How long plans allow for a job's containers to start. */
    public Duration startAllowance() {
        return operatorSettings.startAllowance();
    }

    public FailingNodePolicy failingNodes() {
        return operatorSettings.failingNodes();
    }

    /** Whether a job that does not say is cancelled once its dependency can no longer be met. */
    public boolean killsOnInvalidDependency() {
        return operatorSettings.killsOnInvalidDependency();
    }

    /** The jobs of a partition that has gone are only warned. */
    public CardUsePolicy cardUse(String partition) {
        return cardUse.getOrDefault(partition, CardUsePolicy.DEFAULT);
    }

    public NodePrograms programs() {
        return programs;
    }

    public DeclaredPools pools() {
        return pools;
    }

    public People people() {
        return people;
    }

    /** The billing-seconds that Accounts bring along from before Fairlead. */
    public Map<Association, Long> importedUsage() {
        return Collections.unmodifiableMap(importedUsage);
    }

    /** What Accounts and Qos spent of their budgets before Fairlead. Its time is not set. */
    public Usage importedBudgets() {
        return importedBudgets.usage();
    }

    /** What is wrong with the object, as a clause that can follow its name. */
    public Optional<String> problem(HasMetadata resource) {
        return Optional.ofNullable(problems.get(key(resource)));
    }

    /** The name by which jobs and other objects refer to it. */
    public static String nameOf(HasMetadata resource) {
        String slurmName = switch (resource) {
            case Partition partition when partition.getSpec() != null -> partition.getSpec().slurmName;
            case Account account when account.getSpec() != null -> account.getSpec().slurmName;
            case Qos qos when qos.getSpec() != null -> qos.getSpec().slurmName;
            default -> null;
        };
        return requireNonNullElse(slurmName, resource.getMetadata().getName());
    }

    PodDefaults podDefaults(String partition) {
        return podDefaults.getOrDefault(partition, PodDefaults.NONE);
    }

    /** Most jobs have no template. They share one answer, which spares a long queue much time and memory. */
    PodNeeds podNeeds(String partition, BatchJobSpec job, boolean asksForCards) {
        Supplier<PodNeeds> read = () ->
                PodNeeds.of(podDefaults(partition).under(job, asksForCards).getSpec());
        return job.template != null || job.tmp != null
                ? read.get()
                : plainNeeds.computeIfAbsent(
                        new PlainJob(partition, job.image != null && !job.image.isBlank(), asksForCards),
                        _ -> read.get());
    }

    static AccountSpec specOf(Account account) {
        return requireNonNullElseGet(account.getSpec(), AccountSpec::new);
    }

    private static String key(HasMetadata resource) {
        return resource.getKind() + " " + resource.getMetadata().getName();
    }
}
