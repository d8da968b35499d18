// An index for each node, which is that node's own.

const PrivateSpace = {0..<numLocales};
