// Folders and paths.
use FileSystem, IO, Path;

mkdir("tree/a/deep", parents = true);
openWriter("tree/a/one.txt").write("12345");
copy("tree/a/one.txt", "tree");
rename("tree/one.txt", "tree/.two");
symlink("a", "tree/link");
chmod("tree/.two", 0o600);
writeln(exists("tree/one.txt"), " ", isFile("tree/.two"), " ", isDir("tree/link"), " ", isSymlink("tree/link"),
        " ", getFileSize("tree/.two"), " %ou ".format(getMode("tree/.two")), sameFile("tree/a", "tree/link"));
writeln(listDir("tree"), " | ", listDir("tree", hidden = true, dirs = false), " | ", glob("tree/*/*.txt"));
writeln(walkDirs("tree"), " | ", findFiles("tree", recursive = true));
writeln(relPath(realPath("tree/link/deep")), " ", absPath("x/../tree") == joinPath(here.cwd(), "tree"));

try {
  mkdir("tree");
} catch e: FileExistsError {
  writeln(e.message());
}
copyTree("tree", "twin", copySymbolically = true);
moveDir("twin", "tree/a/twin");
chown("tree/.two", getUid("tree"), getGid("tree"));
writeln(getFileSize("tree/a/twin/.two"), " ", isSymlink("tree/a/twin/link"), " ", exists("twin"));
rmTree("tree");
writeln(exists("tree"));

writeln(splitPath("/é/b.tar.gz"), splitPath("/b"), splitExt("a.d/b.tar.gz"), splitExt(".profile"), " ",
        joinPath("a", "/b/", "c"), " ", normPath("a//./b/../../../c/"), " ", relPath("/a/b", "/a/c/d"));
