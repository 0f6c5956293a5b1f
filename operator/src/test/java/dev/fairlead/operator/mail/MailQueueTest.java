package dev.fairlead.operator.mail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.operator.mail.MailQueue.Mail;
import dev.fairlead.policy.Member;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MailQueueTest {
    private final BatchJob job = new BatchJob();
    private final MailQueue queue = new MailQueue();

    @Test
    void oneOwnersFloodNeitherFillsItNorDelaysAnother() {
        assertThat(IntStream.range(0, MailQueue.MOST)
                        .filter(_ -> offer("alice"))
                        .count())
                .isEqualTo(MailQueue.MOST_OF_ONE_OWNER);
        assertThat(offer("bob")).isTrue();

        assertThat(Stream.generate(() -> queue.poll(Instant.EPOCH).orElseThrow().to())
                        .limit(3))
                .containsExactly("alice", "bob", "alice");
    }

    @Test
    void itIsBoundedHoweverManyOwnersThereAre() {
        assertThat(IntStream.range(0, 2 * MailQueue.MOST)
                        .filter(owner -> offer("u" + owner))
                        .count())
                .isEqualTo(MailQueue.MOST);
        assertThat(queue.poll(Instant.EPOCH)).isPresent();
        assertThat(offer("alice")).isTrue();
    }

    private boolean offer(String owner) {
        return queue.offer(new Mail(job, Member.user(owner), owner, new MailText("", ""), 0, Instant.EPOCH));
    }
}
