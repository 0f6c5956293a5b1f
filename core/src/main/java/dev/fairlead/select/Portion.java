package dev.fairlead.select;

/** So many of a job's units, in the room of one node. */
public record Portion(FreeResources room, int units) {
    int host() {
        return room.host().index();
    }
}
