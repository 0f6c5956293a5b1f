/** The commands that show and steer jobs: squeue, sprio, scancel, why and logs. */
@NullMarked
package dev.fairlead.cli.queue;

import org.jspecify.annotations.NullMarked;
