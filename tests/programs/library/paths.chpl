use FileSystem, IO, Path;

for (path, extension) in [("a/b.c", "d"), ("a/b", ".d"), ("b.c", ""), ("a/", "d"), ("", "d"),
                          ("b.c", "d/e"), ("b.c", "."), ("b.c", "d."), ("b.c", "d e")] {
  try { writeln(replaceExt(path, extension)); }
  catch e: IllegalArgumentError { writeln("refused"); }
}

// A file's path is absolute, whatever the working folder has become.
mkdir("inner");
const f = open("inner/../kept.tmp", ioMode.cw), expected = realPath(".") + "/kept.tmp";
here.chdir("inner");
writeln(f.path == expected);
try { writeln(openMemFile().path); } catch e: SystemError { writeln("no path"); }
