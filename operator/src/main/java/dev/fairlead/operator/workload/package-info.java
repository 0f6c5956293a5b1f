/** Groups the pods that other controllers make, keeps a BatchJob standing in for each group, and tells them why they wait. */
@NullMarked
package dev.fairlead.operator.workload;

import org.jspecify.annotations.NullMarked;
