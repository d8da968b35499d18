// The standard output streams.

const stdout = new fileWriter(1);
const stderr = new fileWriter(2);

// `writef` and `string.format` need no `use`.
module FormattedIO { }
