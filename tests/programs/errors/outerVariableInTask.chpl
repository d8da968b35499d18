var x = 1;
sync begin x = 2;
