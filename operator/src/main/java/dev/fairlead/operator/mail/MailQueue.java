package dev.fairlead.operator.mail;

import dev.fairlead.api.BatchJob;
import dev.fairlead.policy.Member;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.SequencedMap;

/** The mails that wait to be sent. Owners take turns, and none can fill it alone. Any thread may call it. */
final class MailQueue {
    static final int MOST = 2000;
    static final int MOST_OF_ONE_OWNER = 500;

    /**
     * One message to one address, which has been tried so many times and is not to be tried before it is due.
     *
     * @param job only what an Event names of it, since a spec can be large
     */
    record Mail(BatchJob job, Member owner, String to, MailText text, int tries, Instant due) {}

    private final SequencedMap<Member, Queue<Mail>> byOwner = new LinkedHashMap<>();
    private int size;

    /** False if there is no room for it. */
    synchronized boolean offer(Mail mail) {
        if (size >= MOST) {
            return false;
        }
        Queue<Mail> own = byOwner.computeIfAbsent(mail.owner(), _ -> new ArrayDeque<>());
        if (own.size() >= MOST_OF_ONE_OWNER) {
            return false;
        }
        own.add(mail);
        size++;
        return true;
    }

    synchronized Optional<Mail> poll(Instant now) {
        for (Map.Entry<Member, Queue<Mail>> owner : byOwner.entrySet()) {
            Queue<Mail> own = owner.getValue();
            Optional<Mail> next =
                    own.stream().filter(mail -> !mail.due().isAfter(now)).findFirst();
            if (next.isPresent()) {
                own.remove(next.get());
                size--;
                moveToBack(owner.getKey(), own);
                return next;
            }
        }
        return Optional.empty();
    }

    private void moveToBack(Member owner, Queue<Mail> own) {
        byOwner.remove(owner);
        if (!own.isEmpty()) {
            byOwner.put(owner, own);
        }
    }
}
