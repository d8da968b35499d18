// POSIX, and the corners of files, paths and other programs.
use FileSystem, IO, OS.POSIX, Path, Subprocess;

const path = "systemCalls.tmp", twin = path + "2";
const mask = here.umask(0o027), number = creat(path.c_str(), S_IRWXU | S_IRWXG | S_IRWXO);
writeln(write(number, c_ptrToConst("abc"), 3), " ", close(number), " ", here.umask(mask));
var setter = spawn(["touch", "-d", "@86400", path]);
setter.wait();
copy(path, twin, metadata = true);
var facts: struct_stat;
stat(twin.c_str(), c_ptrTo(facts));
writef("%i %ou %i %s\n", facts.st_size, facts.st_mode & 0o777, facts.st_mtim.tv_sec, isMount("/"));

var ends: c_array(c_int, 2), waiting: fd_set, limit = new struct_timeval(5, 0);
pipe(c_ptrTo(ends));
var echo = spawnshell("echo piped", stdout = ends[1], locking = false);
FD_SET(ends[0], c_ptrTo(waiting));
writeln(select_posix(ends[0] + 1, c_ptrTo(waiting), nil, nil, c_ptrTo(limit)), " ",
        new file(ends[0]).reader().read(string));
echo.wait();
try { echo.stdout; } catch e: SystemError { writeln(e.err == EINVAL); }

// More than the pipes hold.
var cat = spawn(["cat"], stdin = pipeStyle.bufferAll, stdout = pipeStyle.pipe);
cat.stdin.write("x" * 1_000_000);
cat.communicate();
writeln(cat.stdout.readAll().size, " ", createSystemError(EPIPE): borrowed ConnectionError? != nil);

setenv("PLACE", "sea", 1);
writeln(expandVars("$PLACE/${PLACE}s/$NO_PLACE/$$"), " ", commonPath(["a/b/c", "a/b", "a/bc"]), " ",
        replaceDirname("a/b.c", "d"), " ", replaceBasename("a/b.c", "d"), " ", normPath("//a/./b"));

// A size is filled in after what it measures, and an attempt is taken back.
const writer = openWriter(path);
writer.mark();
writer.advance(1);
writer.write(1, 2, sep = "-");
const size = writer.offset();
writer.revert();
writer.write(size);
writer.advance(size - 1);
writer.mark();
writer.write("never");
writer.revert();
writer.close();
var room: [0..2] uint(8);
try { openReader(path).readAll(room); } catch e: InsufficientCapacityError { write("full "); }
writeln(openReader(path).readAll(), room, relPath(openReader(path).getFile()), sep = ", ");
for name in (path, twin) do remove(name);
