/**
 * Lets the tasks of a step find each other as MPI ranks. Each node's agent serves PMI-1 and PMI-2 itself and PMIx through
 * the image's libpmix, and srun joins the nodes.
 */
@NullMarked
package dev.fairlead.agent.mpi;

import org.jspecify.annotations.NullMarked;
