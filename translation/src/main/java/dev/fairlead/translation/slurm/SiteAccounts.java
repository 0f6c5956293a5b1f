package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.Account;
import dev.fairlead.api.AccountSpec;
import dev.fairlead.api.AssociationSpec;
import dev.fairlead.api.Qos;
import dev.fairlead.api.QosSpec;
import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The accounts, users and QOS that a site's files have named so far. */
final class SiteAccounts {
    static final String ROOT = "root";
    private static final String NORMAL = "normal";

    private final Omissions omissions;
    private final Map<String, AccountSpec> accounts = new LinkedHashMap<>();
    private final Map<String, QosSpec> qos = new LinkedHashMap<>();

    SiteAccounts(Omissions omissions) {
        this.omissions = omissions;
    }

    Map<String, AccountSpec> accounts() {
        return accounts;
    }

    Map<String, QosSpec> qos() {
        return qos;
    }

    /** Every account and every user's entry. */
    Stream<AssociationSpec> associations() {
        return accounts.values().stream().flatMap(spec -> Stream.concat(Stream.of(spec), spec.users.stream()));
    }

    /** Gives the account the terms of the line. If it is new, it goes under this parent. */
    void define(String name, String parent, Line line) {
        SacctmgrTerms.association(account(name, parent), line, qosOf(name.equals(ROOT) ? "" : parent), omissions);
    }

    AccountSpec.Member addUser(String user, String account, @Nullable String partition, Line line) {
        AccountSpec.Member member =
                SacctmgrTerms.association(new AccountSpec.Member(), line, qosOf(account), omissions);
        member.name = user;
        member.partition = partition;
        account(account, ROOT).users.add(member);
        return member;
    }

    Stream<AccountSpec.Member> entries(String user, String account) {
        return Optional.ofNullable(accounts.get(account)).stream()
                .flatMap(spec -> spec.users.stream())
                .filter(each -> each.name.equals(user));
    }

    Optional<AccountSpec.Member> entry(String user, String account, @Nullable String partition) {
        return entries(user, account)
                .filter(each -> Objects.equals(each.partition, partition))
                .findFirst();
    }

    /** For each account, its users' entries and the accounts directly under it. */
    Map<AccountSpec, List<AssociationSpec>> children() {
        Map<AccountSpec, List<AssociationSpec>> children = new LinkedHashMap<>();
        accounts.values().forEach(spec -> children.put(spec, new ArrayList<>(spec.users)));
        accounts.forEach((name, spec) -> {
            List<AssociationSpec> siblings = children.get(accounts.get(requireNonNullElse(spec.parent, ROOT)));
            if (siblings != null && !name.equals(ROOT)) {
                siblings.add(spec);
            }
        });
        return children;
    }

    /** A QOS that is named and not defined is made, empty: older dumps hold no QOS. */
    void makeMissingQos(Stream<String> ofPartitions) {
        Stream<String> named =
                associations().flatMap(terms -> Stream.concat(terms.qos.stream(), Stream.ofNullable(terms.defaultQos)));
        Stream.concat(named, ofPartitions)
                .distinct()
                .filter(name -> !name.equals(NORMAL) && !qos.containsKey(name))
                .toList()
                .forEach(name -> {
                    qos.put(name, new QosSpec());
                    omissions.note(
                            "QOS " + name,
                            "it is named and not defined, so it is made without limits; add the output of sacctmgr -P"
                                    + " show qos");
                });
    }

    void noteIfNormalIsMissing(SourceFile dump) {
        if (!qos.containsKey(NORMAL)) {
            omissions.note(
                    dump.name(),
                    "no file defines the QOS normal, so it has no limits and no priority; add the output of sacctmgr -P"
                            + " show qos");
        }
    }

    List<HasMetadata> objects(Names.Unique names) {
        List<HasMetadata> objects = new ArrayList<>();
        qos.forEach((name, spec) -> {
            Qos object = names.named(new Qos(), name);
            spec.slurmName = Names.ifChanged(object, name);
            object.setSpec(spec);
            objects.add(object);
        });
        accounts.forEach((name, spec) -> {
            Account object = names.named(new Account(), name);
            spec.slurmName = Names.ifChanged(object, name);
            object.setSpec(spec);
            objects.add(object);
        });
        return objects;
    }

    private AccountSpec account(String name, String parent) {
        return accounts.computeIfAbsent(name, _ -> {
            AccountSpec spec = new AccountSpec();
            spec.parent = name.equals(ROOT) || parent.equals(ROOT) ? null : parent;
            spec.users = new ArrayList<>();
            return spec;
        });
    }

    private List<String> qosOf(String account) {
        for (String name = account; accounts.containsKey(name); ) {
            AccountSpec spec = account(name, ROOT);
            if (!spec.qos.isEmpty()) {
                return spec.qos;
            }
            name = name.equals(ROOT) ? "" : requireNonNullElse(spec.parent, ROOT);
        }
        return List.of(NORMAL);
    }

    /** The name of an account or a QOS, which Slurm keeps in lower case. */
    static String name(String text, String place) {
        return Line.lower(userName(text, place));
    }

    static String userName(String text, String place) {
        try {
            return Names.requireValid(text);
        } catch (InvalidRequestException invalid) {
            throw invalid.at(place);
        }
    }
}
