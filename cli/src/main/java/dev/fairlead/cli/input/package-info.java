/**
 * Users' files as they really save them: any common encoding or line end, and errors that name the file and the place.
 * The values of options, such as times, ids and lists, are read here too, and so is JSON.
 */
@NullMarked
package dev.fairlead.cli.input;

import org.jspecify.annotations.NullMarked;
