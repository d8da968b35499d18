int answer(void) { return FROM_FLAG + 1; }
