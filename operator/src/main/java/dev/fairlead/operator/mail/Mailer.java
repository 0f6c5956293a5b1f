package dev.fairlead.operator.mail;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.mail.MailQueue.Mail;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.translation.People;
import dev.fairlead.translation.job.Job;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.mail.MessagingException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Queues the mails of the statuses that this operator has stored, and sends them. The queue is in memory alone: a mail
 * can be lost with the operator, and none is ever sent twice.
 */
public final class Mailer {
    private static final Logger LOG = Logger.getLogger(Mailer.class);

    /** The pause doubles each time, so the last try comes about an hour after the first. */
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(15);

    private static final int MOST_TRIES = 9;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);
    private static final Duration BETWEEN_WARNINGS = Duration.ofSeconds(10);
    private static final int LONGEST_CAUSE = 300;

    private final MailSettings settings;
    private final Jobs jobs;
    private final Supplier<People> people;
    private final EventRecorder events;
    private final Clock clock;
    private final MailQueue queue = new MailQueue();
    private final Counter sent;
    private final Counter failed;
    private final Counter dropped;

    /** What fell due before this operator's first look was its predecessor's to send. */
    private @Nullable Instant lastLook;

    private volatile Instant lastWarning = Instant.EPOCH;

    public Mailer(
            MailSettings settings,
            Jobs jobs,
            Supplier<People> people,
            EventRecorder events,
            MeterRegistry registry,
            Clock clock) {
        this.settings = settings;
        this.jobs = jobs;
        this.people = people;
        this.events = events;
        this.clock = clock;
        this.sent = counter("sent", registry);
        this.failed = counter("failed", registry);
        this.dropped = counter("dropped", registry);
    }

    private static Counter counter(String result, MeterRegistry registry) {
        return Counter.builder("fairlead.mails")
                .description("Mails that were sent, that the server did not take, or that had no room in the queue")
                .tag("result", result)
                .register(registry);
    }

    /** A sentence for each recipient that a job with this spec would not reach. */
    public List<String> refusals(BatchJobSpec spec) {
        return spec.mailType.isEmpty() ? List.of() : recipients(spec).refusals();
    }

    /** To be called by whoever has replaced the one status with the other, which only one operator can. It never waits. */
    public void statusStored(Job before, Job after) {
        BatchJobSpec spec = after.resource().getSpec();
        if (spec.mailType.isEmpty()) {
            return;
        }
        if (before.number().isEmpty()) {
            refusals(spec).forEach(refusal -> warn(after.resource(), refusal));
        }
        enqueue(after, JobMails.between(before, after));
    }

    /** Sends all that is due. One thread calls it. */
    public void sendDue() {
        // The mail library finds its parts through this loader, and the thread may have inherited another.
        Thread.currentThread().setContextClassLoader(Mailer.class.getClassLoader());
        lookAtTimeLimits();
        while (!Thread.currentThread().isInterrupted()) {
            Optional<Mail> next = queue.poll(clock.instant());
            if (next.isEmpty()) {
                return;
            }
            send(next.get());
            lookAtTimeLimits();
        }
    }

    private void lookAtTimeLimits() {
        Instant now = clock.instant();
        Instant from = lastLook;
        if (from != null && now.isBefore(from.plus(BETWEEN_LOOKS))) {
            return;
        }
        lastLook = now;
        if (from != null) {
            jobs.readable().stream()
                    .filter(job -> !job.resource().getSpec().mailType.isEmpty())
                    .forEach(job -> enqueue(job, JobMails.ofTimeUsed(job, from, now)));
        }
    }

    private void enqueue(Job job, List<MailText> texts) {
        if (texts.isEmpty()) {
            return;
        }
        BatchJob reference = new BatchJob();
        reference.getMetadata().setNamespace(job.namespace());
        reference.getMetadata().setName(job.name());
        reference.getMetadata().setUid(job.uid());
        for (String to : recipients(job.resource().getSpec()).addresses()) {
            texts.forEach(text -> offer(new Mail(reference, job.owner(), to, text, 0, Instant.EPOCH)));
        }
    }

    private void offer(Mail mail) {
        if (!queue.offer(mail)) {
            dropped.increment();
            Instant now = clock.instant();
            if (now.isAfter(lastWarning.plus(BETWEEN_WARNINGS))) {
                lastWarning = now;
                warn(mail.job(), "Mail to " + mail.to() + " is dropped, since too much waits to be sent.");
            }
        }
    }

    private void send(Mail mail) {
        try {
            new SmtpSender(settings).send(mail.to(), mail.text());
            sent.increment();
        } catch (MessagingException | IOException | GeneralSecurityException failure) {
            String cause = MailText.line(describe(failure), LONGEST_CAUSE);
            boolean again = SmtpSender.isTemporary(failure) && mail.tries() + 1 < MOST_TRIES;
            LOG.warnf("A mail to %s %s: %s", mail.to(), again ? "must wait" : "is given up", cause);
            if (again) {
                Instant due = clock.instant().plus(FIRST_PAUSE.multipliedBy(1L << mail.tries()));
                offer(new Mail(mail.job(), mail.owner(), mail.to(), mail.text(), mail.tries() + 1, due));
            } else {
                failed.increment();
                warn(mail.job(), "Mail to " + mail.to() + " could not be sent: " + cause);
            }
        }
    }

    private static String describe(Throwable failure) {
        String own = String.valueOf(failure.getMessage()).strip();
        return failure.getCause() == null ? own : own + ": " + describe(failure.getCause());
    }

    private Recipients recipients(BatchJobSpec spec) {
        return Recipients.of(spec, people.get().owner(spec), settings);
    }

    private void warn(BatchJob job, String message) {
        events.record(job, new JobEvent(true, "MailNotSent", message), clock.instant());
    }
}
