
use BlockDist, CyclicDist, StencilDist;

const perNode = if onGpu then here.gpus.size else 1;
const Targets = for k in 0..<numLocales * perNode do
  if onGpu then Locales[k / perNode].gpus[k % perNode] else Locales[k];
const lastCard = Targets[Targets.size - 1];
const start = host;
