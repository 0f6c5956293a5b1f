package dev.fairlead.agent;

/** Of a terminal. */
record WindowSize(int rows, int columns) {
    static final WindowSize USUAL = new WindowSize(24, 80);

    static WindowSize parse(String text) {
        String[] numbers = text.split(" ", -1);
        return new WindowSize(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1]));
    }

    @Override
    public String toString() {
        return rows + " " + columns;
    }
}
