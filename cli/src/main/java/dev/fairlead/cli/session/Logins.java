package dev.fairlead.cli.session;

import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.translation.People;
import dev.fairlead.translation.Person;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The uids and groups that Identities give. They are read at the first question, and unknown to whoever may not. */
public final class Logins {
    private static final String UNKNOWN = "N/A";

    private final ClusterSession session;
    private @Nullable People people;

    public Logins(ClusterSession session) {
        this.session = session;
    }

    public String uid(@Nullable String user) {
        return of(user, login -> Long.toString(login.uid()));
    }

    public Optional<Long> uidIfKnown(String user) {
        return people().loginOf(user).map(Person.Login::uid);
    }

    public String gid(@Nullable String user) {
        return of(user, login -> Long.toString(login.gid()));
    }

    public String group(@Nullable String user) {
        return of(user, login -> login.groups().getFirst().name());
    }

    /** These users, and the names of those that are given by uid. */
    public List<String> withNames(List<String> users) {
        return users.stream()
                .flatMap(user -> user.matches("\\d{1,10}")
                        ? Stream.concat(Stream.of(user), people().namesOf(Long.parseLong(user)))
                        : Stream.of(user))
                .toList();
    }

    private String of(@Nullable String user, Function<Person.Login, String> part) {
        return Optional.ofNullable(user)
                .flatMap(name -> people().loginOf(name))
                .map(part)
                .orElse(UNKNOWN);
    }

    private People people() {
        if (people == null) {
            try {
                people = session.people();
            } catch (KubeException refused) {
                if (!refused.isForbidden()) {
                    throw refused;
                }
                people = new People();
            }
        }
        return people;
    }
}
