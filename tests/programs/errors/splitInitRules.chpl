config const exact = false;
const early = 2 * late;
const late = 21;
const limit: int;
if exact then limit = 100;
var share;
if exact then share = 7.0; else share = 7;
