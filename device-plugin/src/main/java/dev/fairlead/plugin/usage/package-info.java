/**
 * Measures what the pods of jobs use, from their cgroups, their step logs and their cards, and keeps the figures in
 * memory for the operator to fetch. It writes nothing to the API server.
 */
@NullMarked
package dev.fairlead.plugin.usage;

import org.jspecify.annotations.NullMarked;
