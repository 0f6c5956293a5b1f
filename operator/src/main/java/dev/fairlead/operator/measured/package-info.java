/**
 * What jobs really use, as the nodes' device plugins measure it: collected in memory while an attempt runs, and added up
 * for the live API and for history. Nothing here writes to the API server.
 */
@NullMarked
package dev.fairlead.operator.measured;

import org.jspecify.annotations.NullMarked;
