package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.Identity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecurityContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Identities read together. A name belongs to the oldest that claims it. */
public final class People {
    private static final long NOBODY = 65_534;

    private final Map<String, Person> byAnyName = new HashMap<>();
    private boolean someHaveUids;

    /** Returns what is wrong, if it claims a name that is taken. */
    Optional<String> add(Identity identity) {
        Person claimed = Person.of(identity);
        List<String> taken = Stream.concat(Stream.of(claimed.name()), claimed.kubernetesUsers().stream())
                .filter(byAnyName::containsKey)
                .toList();
        if (!taken.contains(claimed.name())) {
            Person person = new Person(
                    claimed.name(),
                    claimed.kubernetesUsers().stream()
                            .filter(name -> !taken.contains(name))
                            .toList(),
                    claimed.login());
            byAnyName.put(person.name(), person);
            person.kubernetesUsers().forEach(name -> byAnyName.put(name, person));
            someHaveUids |= person.login() != null;
        }
        return taken.stream().findFirst().map(name -> "the name " + name + " belongs to Identity " + shortName(name));
    }

    /** Null for a job that belongs to its namespace. Someone without an Identity goes by the name given. */
    public @Nullable Person owner(BatchJobSpec job) {
        return job.user == null ? null : byAnyName.getOrDefault(job.user, new Person(job.user, List.of(), null));
    }

    public Optional<Person.Login> loginOf(String user) {
        return Optional.ofNullable(byAnyName.get(user)).map(Person::login);
    }

    /** The short names of those who have this uid. */
    public Stream<String> namesOf(long uid) {
        return byAnyName.values().stream()
                .filter(person -> person.login() != null && person.login().uid() == uid)
                .map(Person::name)
                .distinct();
    }

    public String shortName(String user) {
        Person person = byAnyName.get(user);
        return person == null ? user : person.name();
    }

    /**
     * Fixes whom the job's pod runs as. Where uids guard shared files, a job without one must not choose its own, as it
     * could through its image.
     */
    void setRunAsUser(PodSpec pod, BatchJobSpec job, PodDefaults partition) {
        Person owner = owner(job);
        Person.Login login = owner == null ? null : owner.login();
        if (login == null && !(someHaveUids && partition.sharesFiles())) {
            return;
        }
        PodSecurityContext allowed = partition.securityContext();
        PodSecurityContext context = requireNonNullElseGet(pod.getSecurityContext(), PodSecurityContext::new);
        context.setRunAsUser(login != null ? login.uid() : requireNonNullElse(allowed.getRunAsUser(), NOBODY));
        context.setRunAsGroup(login != null ? login.gid() : requireNonNullElse(allowed.getRunAsGroup(), NOBODY));
        context.setSupplementalGroups(Stream.concat(
                        allowed.getSupplementalGroups().stream(),
                        login == null
                                ? Stream.empty()
                                : login.groups().stream().skip(1).map(Person.Group::gid))
                .toList());
        context.setFsGroup(allowed.getFsGroup());
        context.setSupplementalGroupsPolicy(allowed.getSupplementalGroupsPolicy());
        pod.setSecurityContext(context);
        Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                .forEach(People::inheritRunAsUser);
    }

    /** A setuid program in the user's own image would lead to any other uid. */
    private static void inheritRunAsUser(Container container) {
        SecurityContext own = requireNonNullElseGet(container.getSecurityContext(), SecurityContext::new);
        own.setRunAsUser(null);
        own.setRunAsGroup(null);
        if (!Boolean.TRUE.equals(own.getPrivileged())) {
            own.setAllowPrivilegeEscalation(false);
        }
        container.setSecurityContext(own);
    }
}
