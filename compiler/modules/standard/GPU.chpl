// Procedures for code that runs in kernels.

// Stops the program unless a GPU runs it. At the top level of a loop's body, it also makes it an
// error that the loop cannot become a kernel.
inline proc assertOnGpu() do __primitive("assert on gpu");

// The same as `write` and `writeln`, which work in kernels too.
inline proc gpuWrite() { }
inline proc gpuWrite(values...) do write((...values));
inline proc gpuWriteln() do writeln();
inline proc gpuWriteln(values...) do writeln((...values));
