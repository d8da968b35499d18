module Required {
  const required = 4;
}
