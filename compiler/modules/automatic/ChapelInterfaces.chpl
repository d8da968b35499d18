// What a type may say of itself. The library finds the methods that these promise without being told.

interface hashable { }

interface contextManager {
  proc ref Self.enterContext();
}

interface writeSerializable { }
interface readDeserializable { }
interface initDeserializable { }

interface serializable {
  Self implements writeSerializable;
  Self implements readDeserializable;
  Self implements initDeserializable;
}

interface keyComparator { }
interface keyPartComparator { }
interface relativeComparator { }
