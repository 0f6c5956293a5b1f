/**
 * The commands that tell what jobs and their steps were given and what they used: sacct, sstat and seff. All three read
 * the live API's history.
 */
@NullMarked
package dev.fairlead.cli.accounting;

import org.jspecify.annotations.NullMarked;
