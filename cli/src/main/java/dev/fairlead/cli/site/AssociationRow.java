package dev.fairlead.cli.site;

import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line of sacctmgr: an account, or one of its members.
 *
 * @param path the accounts from the root down to its own
 * @param user empty for the account itself
 * @param terms its own, and then those that it inherits from, the nearest first
 */
record AssociationRow(
        List<String> path,
        String user,
        @Nullable String partition,
        List<Terms> terms,
        List<String> qos,
        String defaultAccount) {

    /** Depth first. Those of the named users whom no account lists stand in the open one. */
    static List<AssociationRow> all(AccountTree tree, List<String> named) {
        List<AssociationRow> rows = new ArrayList<>();
        for (Account account : tree.topDown()) {
            List<Account> lineage = tree.lineage(account.name());
            List<String> path = lineage.reversed().stream().map(Account::name).toList();
            List<Terms> above = lineage.stream().map(Account::terms).toList();
            rows.add(new AssociationRow(
                    path, "", null, above, tree.allowedQosOf(new Association(account.name(), Member.user(""))), ""));
            Stream<Association> guests = named.stream()
                    .filter(user -> account.open() && !user.isEmpty())
                    .map(Member::user)
                    .filter(user -> tree.defaultOf(user).isEmpty())
                    .map(user -> new Association(account.name(), user));
            Stream.concat(account.members().stream().map(each -> each.in(account)), guests)
                    .forEach(each -> rows.add(new AssociationRow(
                            path,
                            (each.member().kind() == Member.Kind.USER ? "" : "ns:")
                                    + each.member().name(),
                            each.partition(),
                            Stream.concat(Stream.of(tree.termsOf(each)), above.stream())
                                    .toList(),
                            tree.allowedQosOf(each),
                            tree.defaultOf(each.member()).orElse(account.name()))));
        }
        rows.sort(Comparator.comparing((AssociationRow row) -> String.join("\0", row.path))
                .thenComparing(AssociationRow::user)
                .thenComparing(row -> Objects.toString(row.partition, "")));
        return rows;
    }

    /** With only what is set on it. */
    AssociationRow uninherited() {
        List<String> own = terms.getFirst().qos();
        return new AssociationRow(
                path, user, partition, List.of(terms.getFirst()), depth() == 0 ? qos : own, defaultAccount);
    }

    String account() {
        return path.getLast();
    }

    boolean isAccount() {
        return user.isEmpty();
    }

    boolean isDefault() {
        return account().equals(defaultAccount);
    }

    int depth() {
        return path.size() - (isAccount() ? 1 : 0);
    }

    /** As in Slurm, only an account names one. */
    String parent() {
        return isAccount() && depth() > 0 ? path.get(path.size() - 2) : "";
    }

    long id() {
        return SlurmIds.association(account(), user, partition);
    }

    long parentId() {
        return depth() == 0 ? 0 : SlurmIds.association(path.get(depth() - 1), "", null);
    }

    /** Such as {@code /physics/0-alice/}. */
    String lineage() {
        return Stream.of(
                        path.stream().skip(1),
                        Stream.of("0-" + user).filter(_ -> !isAccount()),
                        Stream.ofNullable(partition))
                .flatMap(steps -> steps)
                .map(step -> step + "/")
                .collect(joining("", "/", ""));
    }

    /** An Account has none, so this is the one that Slurm gives an account that is added without. */
    String description() {
        return path.size() == 1 ? "default root account" : account();
    }

    List<Limits> limits() {
        return terms.stream().map(Terms::limits).toList();
    }

    <T> @Nullable T nearest(Function<Terms, @Nullable T> setting) {
        return terms.stream()
                .flatMap(each -> Stream.ofNullable(setting.apply(each)))
                .findFirst()
                .orElse(null);
    }
}
