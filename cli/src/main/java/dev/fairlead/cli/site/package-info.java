/** The commands that show and steer the cluster and its accounts: sinfo, scontrol, sshare and sacctmgr. */
@NullMarked
package dev.fairlead.cli.site;

import org.jspecify.annotations.NullMarked;
