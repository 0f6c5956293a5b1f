/**
 * Getting into a job that runs: steps from outside, sattach, port-forward, a terminal and input. All go through the API
 * server's exec, attach and port-forward, for which the operator gives a job's owner the right on request.
 */
@NullMarked
package dev.fairlead.cli.access;

import org.jspecify.annotations.NullMarked;
