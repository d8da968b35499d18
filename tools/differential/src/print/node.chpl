
const lastCard = if onGpu then here.gpus[here.gpus.size - 1] else here;
const start = firstCard;
