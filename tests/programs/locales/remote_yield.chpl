// An iterator that needs a stack of its own cannot yet yield from another node.
iter visits(count: int): int {
  if count == 0 then return;
  on Locales[count % numLocales] do yield here.id;
  for id in visits(count - 1) do yield id;
}

for id in visits(2) do writeln(id);
