package dev.fairlead.translation;

import dev.fairlead.api.AccountSpec;
import dev.fairlead.api.AssociationSpec;
import dev.fairlead.api.LimitsSpec;
import dev.fairlead.api.QosSpec;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Account.Membership;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.QosFlag;
import dev.fairlead.policy.Shares;
import dev.fairlead.policy.Terms;
import dev.fairlead.request.InvalidRequestException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What sacctmgr would hold: an Account's or a Qos's spec as the scheduler's value. */
final class AccountReader {
    private AccountReader() {}

    static Account read(String name, AccountSpec spec) {
        return read(name, spec, AccountReader::terms);
    }

    /** Only its parent and its members, for an account whose terms cannot be read. */
    static Account outline(String name, AccountSpec spec) {
        return read(name, spec, (_, _) -> Terms.DEFAULT);
    }

    private static Account read(String name, AccountSpec spec, BiFunction<String, AssociationSpec, Terms> terms) {
        List<Membership> members = new ArrayList<>();
        for (AccountSpec.Member user : spec.users) {
            Terms own = terms.apply("users[" + user.name + "].", user);
            members.add(
                    new Membership(Member.user(user.name), own, Boolean.TRUE.equals(user.isDefault), user.partition));
        }
        for (AccountSpec.Member space : spec.namespaces) {
            Terms own = terms.apply("namespaces[" + space.name + "].", space);
            members.add(new Membership(
                    Member.namespace(space.name), own, Boolean.TRUE.equals(space.isDefault), space.partition));
        }
        String parent = Objects.requireNonNullElse(spec.parent, Account.ROOT);
        return new Account(name, parent, terms.apply("", spec), Boolean.TRUE.equals(spec.isDefault), members);
    }

    static Map<Association, Long> importedUsage(String name, AccountSpec spec) {
        Map<Association, Long> usage = new LinkedHashMap<>();
        entries(name, spec)
                .forEach((association, terms) ->
                        Optional.ofNullable(terms.importedUsage).ifPresent(seconds -> usage.put(association, seconds)));
        return usage;
    }

    /** To whom the imported figures of the account and of each member are charged. */
    static Map<Association, AssociationSpec> entries(String name, AccountSpec spec) {
        Map<Association, AssociationSpec> entries = new LinkedHashMap<>();
        entries.put(new Association(name, Member.user("(former users)")), spec);
        spec.users.forEach(user -> entries.put(new Association(name, Member.user(user.name), user.partition), user));
        spec.namespaces.forEach(
                space -> entries.put(new Association(name, Member.namespace(space.name), space.partition), space));
        return entries;
    }

    private static Terms terms(String path, AssociationSpec spec) {
        Shares shares = Fields.text(spec.shares).filter("parent"::equals).isPresent()
                ? Shares.PARENT
                : new Shares.Own(Fields.number(path + "shares", spec.shares).orElse(1L));
        return new Terms(
                shares,
                Fields.integer(path + "priority", spec.priority).orElse(null),
                limits(path + "limits.", spec.limits).build(),
                spec.qos,
                spec.defaultQos);
    }

    static Qos read(String name, QosSpec spec) {
        return Qos.named(name)
                .priority(Fields.integer("priority", spec.priority).orElse(0))
                .usageFactor(Math.max(0, Objects.requireNonNullElse(spec.usageFactor, 1.0)))
                .noDecay(Boolean.TRUE.equals(spec.noDecay))
                .limits(limits(spec))
                .flags(spec.flags.stream()
                        .map(flag -> QosFlag.valueOf(flag.name()))
                        .collect(Collectors.toSet()))
                .limitFactor(limitFactor(spec))
                .usageThreshold(Objects.requireNonNullElse(spec.usageThreshold, 0.0))
                .preempts(Set.copyOf(spec.preempt))
                .preemptMode(Fields.preemptMode(spec.preemptMode).orElse(null))
                .graceTime(Fields.span("graceTime", spec.graceTime).orElse(Duration.ZERO))
                .exemptTime(
                        Fields.span("preemptExemptTime", spec.preemptExemptTime).orElse(null))
                .build();
    }

    private static double limitFactor(QosSpec spec) {
        if (spec.limitFactor != null && !(spec.limitFactor > 0)) {
            throw new InvalidRequestException("must be above 0, such as 2").at("spec.limitFactor");
        }
        return Objects.requireNonNullElse(spec.limitFactor, 1.0);
    }

    private static Limits limits(QosSpec spec) {
        return limits("limits.", spec.limits)
                .minTresPerJob(Fields.tres("minTresPerJob", spec.minTresPerJob))
                .maxTresPerAccount(Fields.tres("maxTresPerAccount", spec.maxTresPerAccount))
                .maxTresRunMinsPerAccount(Fields.tres("maxTresRunMinsPerAccount", spec.maxTresRunMinsPerAccount))
                .maxTresRunMinsPerUser(Fields.tres("maxTresRunMinsPerUser", spec.maxTresRunMinsPerUser))
                .maxJobsPerAccount(Fields.integer("maxJobsPerAccount", spec.maxJobsPerAccount)
                        .orElse(null))
                .maxSubmitJobsPerAccount(Fields.integer("maxSubmitJobsPerAccount", spec.maxSubmitJobsPerAccount)
                        .orElse(null))
                .maxJobsAccruePerAccount(Fields.integer("maxJobsAccruePerAccount", spec.maxJobsAccruePerAccount)
                        .orElse(null))
                .minPriorityThreshold(Fields.integer("minPriorityThreshold", spec.minPriorityThreshold)
                        .orElse(null))
                .build();
    }

    private static Limits.Builder limits(String path, @Nullable LimitsSpec spec) {
        if (spec == null) {
            return Limits.builder();
        }
        return Limits.builder()
                .grpTres(Fields.tres(path + "grpTres", spec.grpTres))
                .grpTresMins(Fields.tres(path + "grpTresMins", spec.grpTresMins))
                .grpTresRunMins(Fields.tres(path + "grpTresRunMins", spec.grpTresRunMins))
                .maxTresPerJob(Fields.tres(path + "maxTresPerJob", spec.maxTresPerJob))
                .maxTresPerNode(Fields.tres(path + "maxTresPerNode", spec.maxTresPerNode))
                .maxTresPerUser(Fields.tres(path + "maxTresPerUser", spec.maxTresPerUser))
                .maxTresMinsPerJob(Fields.tres(path + "maxTresMinsPerJob", spec.maxTresMinsPerJob))
                .grpJobs(Fields.integer(path + "grpJobs", spec.grpJobs).orElse(null))
                .grpSubmitJobs(Fields.integer(path + "grpSubmitJobs", spec.grpSubmitJobs)
                        .orElse(null))
                .maxJobs(Fields.integer(path + "maxJobs", spec.maxJobs).orElse(null))
                .maxSubmitJobs(Fields.integer(path + "maxSubmitJobs", spec.maxSubmitJobs)
                        .orElse(null))
                .grpJobsAccrue(Fields.integer(path + "grpJobsAccrue", spec.grpJobsAccrue)
                        .orElse(null))
                .maxJobsAccrue(Fields.integer(path + "maxJobsAccrue", spec.maxJobsAccrue)
                        .orElse(null))
                .grpWall(Fields.limit(path + "grpWall", spec.grpWall).orElse(null))
                .maxWall(Fields.limit(path + "maxWall", spec.maxWall).orElse(null));
    }
}
