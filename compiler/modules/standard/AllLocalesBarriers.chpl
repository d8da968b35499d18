// A barrier for one task on each node, until it is reset to more.

import Collectives;

const allLocalesBarrier = new Collectives.barrier(numLocales);
