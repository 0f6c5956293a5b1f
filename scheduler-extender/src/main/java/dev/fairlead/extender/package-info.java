/**
 * The kube-scheduler extender. It decides nothing: it hides the pods that wait from kube-scheduler, passes the node
 * that the operator chose, holds a gang until it is whole, and binds once the pod's cards are free.
 */
@NullMarked
package dev.fairlead.extender;

import org.jspecify.annotations.NullMarked;
