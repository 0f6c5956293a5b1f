/**
 * sbatch, srun, salloc and convert: from a script and its options to a BatchJob, and from there into the queue. And
 * import, which prints a whole site as manifests.
 */
@NullMarked
package dev.fairlead.cli.submit;

import org.jspecify.annotations.NullMarked;
