// A barrier for one task on each node, until it is reset to more.

import Collectives;

record AllLocalesBarrier {
  forwarding const everywhere = new Collectives.barrier(numLocales);

  proc reset(numTasksPerLocale: int) do everywhere.reset(numTasksPerLocale * numLocales);
}

const allLocalesBarrier = new AllLocalesBarrier();
