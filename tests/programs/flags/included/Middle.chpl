module Middle {
  include module Inner;
  const middle = 2;
}
