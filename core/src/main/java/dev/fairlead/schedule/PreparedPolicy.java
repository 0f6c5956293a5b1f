package dev.fairlead.schedule;

import dev.fairlead.policy.Account;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.Terms;
import dev.fairlead.preempt.PeckingOrder;
import java.util.stream.Stream;

/**
 * What follows from a policy and a set of nodes, and lasts while both do.
 *
 * @param limitsSubmissions some QOS, account or member has a limit that counts waiting jobs
 */
record PreparedPolicy(
        long version,
        Policy policy,
        Sizes sizes,
        PeckingOrder peckingOrder,
        QosFlagRules flags,
        boolean limitsSubmissions) {
    static PreparedPolicy of(long version, Snapshot snapshot) {
        return new PreparedPolicy(
                version,
                snapshot.policy(),
                Sizes.of(snapshot.nodesAtFullSize(), snapshot.policy()),
                new PeckingOrder(snapshot.policy()),
                new QosFlagRules(snapshot.policy()),
                limitsIn(snapshot.policy()).anyMatch(Limits::limitsSubmissions));
    }

    static Stream<Limits> limitsIn(Policy policy) {
        Stream<Terms> terms = policy.accounts().topDown().stream()
                .flatMap(account -> Stream.concat(
                        Stream.of(account.terms()), account.members().stream().map(Account.Membership::terms)));
        return Stream.concat(policy.qos().values().stream().map(Qos::limits), terms.map(Terms::limits));
    }
}
