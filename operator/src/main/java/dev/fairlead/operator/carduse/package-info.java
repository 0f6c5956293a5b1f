/**
 * Holds what running jobs do on their cards against their partitions' settings: idle cards, and memory past a shard's
 * part. It only reaches verdicts; the job's reconciler stores them.
 */
@NullMarked
package dev.fairlead.operator.carduse;

import org.jspecify.annotations.NullMarked;
