package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;

/** The name of a container image, as Kubernetes takes it. */
public record ImageName(String text) {

    /** Pyxis writes {@code [docker://][USER@][REGISTRY#]IMAGE}, and Shifter {@code [docker:]IMAGE}. */
    public static ImageName parse(String given) {
        if (given.startsWith("/") || given.startsWith(".") || given.matches("(?s).*\\.(sqsh|squashfs|sif)")) {
            throw new InvalidRequestException(given + " is a file; push the image to a registry and name it there");
        }
        return new ImageName(given.replaceFirst("^docker:(//|(?=[^/]*/))", "")
                .replaceFirst("^[^/#]*@(?=[^/]*#)", "")
                .replace('#', '/'));
    }

    /** Whether a container runtime would pull the same for both, as for python and docker.io/library/python:latest. */
    public boolean isSameAs(ImageName other) {
        return inFull().equals(other.inFull());
    }

    private String inFull() {
        String name =
                text.replaceFirst("^((index|registry-1)\\.)?docker\\.io/", "").replaceFirst("^library/", "");
        return name.indexOf(':', name.lastIndexOf('/') + 1) < 0 ? name + ":latest" : name;
    }

    @Override
    public String toString() {
        return text;
    }
}
