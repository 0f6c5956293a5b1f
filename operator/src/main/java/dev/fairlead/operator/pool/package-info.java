/**
 * Elastic nodes: which nodes each pool has and awaits, asking an autoscaler for those that the plan wants, and keeping
 * from scale-down those that it needs soon.
 */
@NullMarked
package dev.fairlead.operator.pool;

import org.jspecify.annotations.NullMarked;
