/**
 * What a node's device plugin has measured of the jobs' pods, as it tells the operator. Times are milliseconds since the
 * epoch on that node's clock. A figure that was not measured is null, and a reader skips fields that it does not know.
 */
@NullMarked
package dev.fairlead.api.measured;

import org.jspecify.annotations.NullMarked;
