/** The commands that add up what the cluster and its scheduler have done: sreport and sdiag. */
@NullMarked
package dev.fairlead.cli.report;

import org.jspecify.annotations.NullMarked;
