/** Mails a job's owner what --mail-type asks for, through the site's SMTP server and on a thread of its own. */
@NullMarked
package dev.fairlead.operator.mail;

import org.jspecify.annotations.NullMarked;
