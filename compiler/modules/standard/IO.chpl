// The standard output streams.

const stdout = new fileWriter(1);
const stderr = new fileWriter(2);
