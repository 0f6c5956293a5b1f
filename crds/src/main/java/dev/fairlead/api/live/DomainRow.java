package dev.fairlead.api.live;

import java.util.List;

/**
 * The nodes that share a switch, a rack or the like.
 *
 * @param name its label's value; the whole path, joined by slashes, if another domain has that value too
 * @param height 0 for the finest level
 * @param nodes a host list
 * @param children the names of the domains next below it
 */
public record DomainRow(String name, String level, int height, String nodes, List<String> children) {}
